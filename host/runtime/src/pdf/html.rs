//! Writes what was read of a PDF as HTML, with a section for each page.

use super::bindings::exports::kashsearch::pdf::documents::{Block, Page, Table};
use super::{Document, Failure};
use crate::model::escape_html;

const HEAD: &str = "<!doctype html><style>body { max-width: 50em; margin: 1em auto; font-family: sans-serif } \
    th, td { padding: 0 1em; text-align: start }</style>";
/// What an element costs the browser, in bytes of text.
const ELEMENT_WEIGHT: usize = 32;

pub(super) fn write(name: &str, document: &Document, failure: Option<&Failure>) -> String {
    let mut html = String::from(HEAD);
    element(&mut html, "title", Some(document.title.trim()).filter(|title| !title.is_empty()).unwrap_or(name));
    let (read, count) = (document.pages.len(), document.page_count);
    let is_scan = read > 0 && document.pages.iter().all(|page| page.blocks.is_empty() && page.has_picture);
    let problem = match failure {
        Some(failure) if read == 0 => Some(format!("This PDF cannot be read: {failure}.")),
        Some(failure) => Some(format!("Only {read} of the {count} pages of this PDF were read: {failure}.")),
        None if is_scan => Some("This PDF has no text: its pages are pictures, as in a scan.".into()),
        None => None,
    };
    problem.inspect(|problem| element(&mut html, "p", problem));
    for (page, number) in document.pages.iter().zip(1..).filter(|_| !is_scan) {
        html += &format!("<section data-page-number={number}><h2>Page {number}</h2>");
        write_page(&mut html, page);
        html += "</section>";
    }
    html
}

fn write_page(html: &mut String, page: &Page) {
    match page {
        Page { is_damaged: true, .. } => element(html, "p", "(This page is damaged.)"),
        Page { is_garbled: true, .. } => element(html, "p", "(This page has fonts that do not give their characters.)"),
        Page { has_picture: true, blocks, .. } if blocks.is_empty() => {
            element(html, "p", "(This page is a picture, as in a scan, and has no text.)");
        }
        _ => {}
    }
    let list_of = |block: &Block| match block {
        Block::Item(_) => Some("ul"),
        Block::Step(_) => Some("ol"),
        _ => None,
    };
    for run in page.blocks.chunk_by(|one, next| list_of(one) == list_of(next)) {
        html.extend(list_of(&run[0]).map(|list| format!("<{list}>")));
        for block in run {
            match block {
                Block::Heading(text) => element(html, "h3", text),
                Block::Paragraph(text) => element(html, "p", text),
                Block::Item(text) => element(html, "li", text),
                Block::Step((number, text)) => {
                    *html += &format!("<li value={number}>");
                    escape_html(text, html);
                }
                Block::Table(table) => write_table(html, table),
            }
        }
        html.extend(list_of(&run[0]).map(|list| format!("</{list}>")));
    }
}

fn write_table(html: &mut String, table: &Table) {
    *html += "<table>";
    for (index, row) in table.rows.iter().enumerate() {
        *html += "<tr>";
        row.iter().for_each(|cell| element(html, if index == 0 && table.has_header { "th" } else { "td" }, cell));
    }
    *html += "</table>";
}

fn element(html: &mut String, tag: &str, text: &str) {
    html.extend(["<", tag, ">"]);
    escape_html(text, html);
    html.extend(["</", tag, ">"]);
}

/// About how many bytes a page takes.
pub(super) fn weight(page: &Page) -> usize {
    let of_text = |text: &String| ELEMENT_WEIGHT + text.len();
    let of_block = |block: &Block| match block {
        Block::Heading(text) | Block::Paragraph(text) | Block::Item(text) | Block::Step((_, text)) => of_text(text),
        Block::Table(table) => {
            table.rows.iter().map(|row| ELEMENT_WEIGHT + row.iter().map(of_text).sum::<usize>()).sum()
        }
    };
    ELEMENT_WEIGHT + page.blocks.iter().map(of_block).sum::<usize>()
}
