//! Exact look-ups that conditions, questions, `find` and the extractors share, so that they all read a page alike.

pub mod grid;
pub mod pairs;
pub mod phrase;
pub mod sort;

pub use kashsearch_page::flow;
use kashsearch_page::{Checked, Node, Role};
use kashsearch_text::fold;

/// The words in an element's classes and id, but for those that tell what it has or lacks, as `no-footer` does.
pub fn markup(node: Node<'_>) -> String {
    let names = ["class", "id"].into_iter().filter_map(|name| node.attribute(name)).flat_map(str::split_whitespace);
    let is_own = |name: &&str| !["no-", "has-", "with-", "without-"].iter().any(|prefix| name.contains(prefix));
    fold(&names.filter(is_own).collect::<Vec<_>>().join(" "))
}

/// ` on page 3`, for a node of a PDF. Viewers on the web mark their pages as we do.
pub fn on_page(node: Node<'_>) -> Option<String> {
    let number: u32 = node.ancestors().find_map(|outer| outer.attribute("data-page-number"))?.parse().ok()?;
    Some(format!(" on page {number}"))
}

/// What a field holds, or which of a group's choices are made. It is never a password.
pub fn value_of(node: Node<'_>) -> Option<String> {
    if !matches!(node.role(), Role::Group | Role::ListBox) {
        return node.value().map(Into::into);
    }
    let choices: Vec<_> =
        node.descendants().filter(|it| it.role().is_checkable() || it.role() == Role::Option).collect();
    let made = choices.iter().filter(|choice| choice.checked() == Some(Checked::Yes) || choice.is_selected());
    (!choices.is_empty()).then(|| made.map(|choice| choice.name()).collect::<Vec<_>>().join(", "))
}
