//! Counts what a view leaves out.

use kashsearch_page::geometry::Rect;
use kashsearch_page::outline::Kind;
use kashsearch_page::{Page, Role, Span, Visibility};
use kashsearch_text::count;

use super::Focus;
use super::select::{Selection, range_of};

/// Text without spaces, such as JSON or Chinese, counts a word for every so many bytes.
const LONG_WORD: usize = 24;

/// The closing line of a view that is not whole, such as `[more: 84 links, 2 tables, 1,900 words]`.
pub(super) fn describe(page: &Page, focus: Focus, selection: &Selection) -> Option<String> {
    if let Focus::Around(_) = focus {
        return None;
    }
    let range = range_of(page, focus);
    let [mut links, mut buttons, mut fields, mut headings, mut images, mut words] = [0; 6];
    for (index, item) in range.clone().zip(&page.outline()[range]) {
        let role = page.node(item.node).role();
        match (item.kind, selection.limit(index)) {
            (Kind::Text, limit) => {
                let shown = item.text.char_indices().nth(limit.unwrap_or(0)).map_or(item.text.len(), |(at, _)| at);
                words +=
                    item.text[shown..].split_whitespace().map(|word| word.len().div_ceil(LONG_WORD)).sum::<usize>();
            }
            (_, Some(_)) | (Kind::OnHover, _) => {}
            (Kind::Heading(_), None) => headings += 1,
            (Kind::Figure, None) => images += 1,
            (Kind::Control, None) if role == Role::Link => links += 1,
            (Kind::Control, None) if role.is_field() => fields += 1,
            (Kind::Control, None) => buttons += 1 + item.repeats,
        }
    }
    let counts = [
        (links, "link"),
        (buttons, "button"),
        (fields, "field"),
        (headings, "heading"),
        (images, "image"),
        (words, "word"),
    ];
    let mut parts: Vec<_> = counts.into_iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun)).collect();
    if parts.is_empty() && !matches!(focus, Focus::Region(_)) && awaits_scrolling(page) {
        return Some("[more may appear on scroll down]".into());
    }
    if parts.is_empty() {
        return None;
    }
    parts.extend(tables(page, if let Focus::Region(span) = focus { span } else { page.root().span() }));
    Some(format!("[more: {}{}]", parts.join(", "), position(page, focus).unwrap_or_default()))
}

/// Whether text below the screen is laid out and not drawn, as where a page fades its parts in on scrolling.
fn awaits_scrolling(page: &Page) -> bool {
    let (viewport, extent) = (page.viewport(), page.extent());
    let is_below = |rect: Rect| rect.y >= viewport.bottom() && rect.intersects(extent);
    page.nodes().any(|node| node.is_text() && node.visibility() == Visibility::Concealed && is_below(node.rect()))
}

/// The tables that run past the screen.
fn tables(page: &Page, span: Span) -> Option<String> {
    let (mut tables, mut rows) = (0, 0);
    for table in span.nodes(page).filter(|node| node.role() == Role::Table && node.is_visible()) {
        let is_own_row = |row: &kashsearch_page::Node<'_>| {
            row.role() == Role::Row
                && row.is_visible()
                && row.ancestors().find(|n| n.role() == Role::Table) == Some(table)
        };
        let own_rows = table.descendants().filter(is_own_row);
        if own_rows.clone().any(|row| !row.is_on_screen()) {
            tables += 1;
            rows += own_rows.count();
        }
    }
    (rows > tables).then(|| format!("{} of {}", count(tables, "table"), count(rows, "row")))
}

fn position(page: &Page, focus: Focus) -> Option<String> {
    let (viewport, extent) = (page.viewport(), page.extent());
    let screens = |pixels: i32| pixels.unsigned_abs().div_ceil(viewport.height.max(1).unsigned_abs());
    (viewport.y > 0 && !matches!(focus, Focus::Region(_)))
        .then(|| format!("; screen {} of {}", screens(viewport.bottom()), screens(extent.bottom())))
}
