//! Targets that are CSS selectors.

use kashsearch_language::target::Target;
use kashsearch_page::css::{self, CssError};
use kashsearch_page::{Node, Page};

/// How many steps through the tree a selector may take: many passes over the largest page.
const MAX_STEPS: u32 = 5_000_000;

/// The elements of a target that is a CSS selector, hidden ones too.
pub(crate) fn select<'a>(page: &'a Page, target: &Target) -> Option<Result<Vec<Node<'a>>, CssError>> {
    Some(css::matching(page, page.root().span(), &target.as_css()?, &|steps| steps > MAX_STEPS))
}
