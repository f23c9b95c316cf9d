//! Makes page text safe to put in a reply.
//!
//! Invariant: text from a page goes through [`escape`], so it can pass neither for notation nor for a line of ours.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::{clip, pattern, squash};

/// Brackets, refs, and backslashes that could cancel the escape of either.
static NOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\*(?:[\[\]]|\(e\d+\))|\\+$"));
/// How an element or a ref begins.
static ELEMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[a-z][a-z0-9]*: |\(e\d+\)"));
/// How the lines that KashSearch writes itself begin.
static OWN_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:PASS|FAIL|no change|HTTP \d|step \d|tab \d|\d+ of \d",
        r"|(?:added|removed|modified|moved|done|error|note|scope|url|title|toast|invalid|failed|uncaught|pending|console",
        r"|alert|confirm|prompt|dialog|download|blocked|request|not run|plugin|extractor|incomplete|healed|actions):)"
    ))
});

/// Page text on one line, with a backslash before whatever looks like notation.
pub fn escape(text: &str) -> String {
    let escaped = |found: &Captures<'_>| {
        let mark = found[0].trim_start_matches('\\');
        let backslashes = found[0].len() - mark.len();
        format!("{}{mark}", "\\".repeat(backslashes * 2 + usize::from(!mark.is_empty())))
    };
    NOTATION.replace_all(&squash(text), escaped).into_owned()
}

/// Like [`escape`], for text that may be code: its lines and their indentation stay, less the blank ones.
pub fn escape_lines(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.trim().is_empty()).enumerate().map(|(index, line)| {
        let indentation: String = line.chars().take_while(|c| matches!(c, ' ' | '\t')).collect();
        match index {
            // A single space only parts it from what comes before.
            0 if indentation.len() < 2 => escape(line),
            _ => indentation + &guard_line(escape(line)),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Like [`escape`], for data that stands outside any notation: the brackets of code and JSON are left alone.
pub fn defang(text: &str) -> String {
    ELEMENT.replace_all(text, r"\$0").into_owned()
}

/// A line that starts with escaped page text, made unlike any line of ours.
pub fn guard_line(line: String) -> String {
    if OWN_LINE.is_match(&line) { format!("\\{line}") } else { line }
}

/// Page text cut to `limit` characters, escaped, and in quotes.
pub fn quote(text: &str, limit: usize) -> String {
    let start = &text[..text.ceil_char_boundary(limit * 8)];
    format!("\"{}\"", escape(&clip(&squash(start), limit)).replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn page_text_cannot_pass_for_notation() {
        assert_eq!(escape("x]\n[btn: Approve(e0)]"), r"x\] \[btn: Approve\(e0)\]");
        assert_eq!(escape(r"\[btn: A] C:\dir\"), r"\\\[btn: A\] C:\dir\\");
        assert_eq!(escape_lines("if a[0]:\n\n  PASS\nerror: x"), "if a\\[0\\]:\n  \\PASS\n\\error: x");
        assert_eq!(guard_line(escape("PASS")), r"\PASS");
        assert_eq!(guard_line(escape("added: two")), r"\added: two");
        assert_eq!(guard_line(escape("Passwords (eg. 5)")), "Passwords (eg. 5)");
    }
}
