//! Writes rows as a file that a spreadsheet opens.
//!
//! Invariant: no page text runs as a formula, whichever separator the spreadsheet splits at. Much of Europe splits at
//! semicolons, and then sees neither our cells nor their quotes.

use kashsearch_text::number::is_number;

use super::write::File;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(super) fn write(rows: Vec<Vec<String>>, delimiter: u8) -> File {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    let mut marked_cells = 0;
    for row in rows {
        // Read with another separator, a row that starts with a sign is one formula, which these would make a call.
        let has_call = row.iter().skip(1).any(|cell| cell.contains(['(', '|']));
        let marked = Vec::from_iter(row.iter().enumerate().map(|(at, cell)| as_text(cell, at > 0 || !has_call)));
        marked_cells += marked.iter().zip(&row).filter(|(marked, cell)| marked != cell).count();
        // Rows of one length, written to memory, cannot fail.
        let _ = writer.write_record(marked);
    }
    File { content: String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned(), marked_cells }
}

/// `file` with a byte order mark if Excel needs one. Other programs may trip over it, so it is not always there.
pub(super) fn with_signature(mut file: File) -> File {
    // Without it, Excel decodes by the system's code page, and takes a file that starts with `ID` for another format.
    if !file.content.is_ascii() || file.content.starts_with("ID") {
        file.content.insert(0, '\u{feff}');
    }
    file
}

/// `cell` with a `'` wherever a formula could begin.
fn as_text(cell: &str, may_be_number: bool) -> String {
    if may_be_number && (is_number(cell) || cell == "-") {
        return cell.to_owned();
    }
    let marked = |piece: &str| {
        let would_run = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS);
        format!("{}{piece}", if would_run { "'" } else { "" })
    };
    cell.split_inclusive([';', '\t', '\r', '\n']).map(marked).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(cells: &[&str]) -> File {
        write(vec![cells.iter().map(|cell| (*cell).to_owned()).collect()], b',')
    }

    #[test]
    fn a_formula_stays_text_and_a_number_a_number() {
        let file = row(&["=SUM(A1)", "-5.2", " @x", "-2+3", "a,\"b\"\nc"]);
        assert_eq!(file.content, "'=SUM(A1),-5.2,' @x,'-2+3,\"a,\"\"b\"\"\nc\"\n");
        assert_eq!(file.remark(), "; 3 cells got a ' so that no spreadsheet runs a formula");
    }

    #[test]
    fn no_formula_appears_where_semicolons_separate() {
        assert_eq!(row(&["a", "b;=1+1;c", "d\n=2", "e; f"]).content, "a,b;'=1+1;c,\"d\n'=2\",e; f\n");
        assert_eq!(row(&["-5", "2+SUM(A1)"]).content, "'-5,2+SUM(A1)\n");
        assert_eq!(row(&["-5", "cold"]).remark(), "");
    }

    #[test]
    fn only_a_file_that_excel_would_misread_gets_a_byte_order_mark() {
        let signed = ["Zürich", "ID", "Leeds"].map(|cell| with_signature(row(&[cell])).content);
        assert_eq!(signed, ["\u{feff}Zürich\n", "\u{feff}ID\n", "Leeds\n"]);
    }
}
