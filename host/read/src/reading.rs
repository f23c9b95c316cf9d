//! Exact look-ups that conditions, questions, `find` and the extractors share, so that they all read a page alike.

pub mod grid;
pub mod kind;
pub mod pairs;
pub mod phrase;
pub mod sort;
pub mod subject;
pub mod words;

pub use kashsearch_page::flow;

use kashsearch_page::Node;
use kashsearch_text::fold;

/// The words in an element's classes and id, but for those that tell what it has or lacks, as `no-footer` does.
pub fn markup(node: Node<'_>) -> String {
    let names = ["class", "id"].into_iter().filter_map(|name| node.attribute(name)).flat_map(str::split_whitespace);
    let is_own = |name: &&str| !["no-", "has-", "with-", "without-"].iter().any(|prefix| name.contains(prefix));
    fold(&names.filter(is_own).collect::<Vec<_>>().join(" "))
}
