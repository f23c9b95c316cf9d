//! The id stage: a ref, which is never up for interpretation.

use kashsearch_language::target::Target;
use kashsearch_page::refs::{Label, Refs, StaleRef};
use kashsearch_page::{Node, Page};

use crate::label::Folded;

/// The element of a target that is a ref. A ref after a label is the target's own if that is its element's label.
pub(crate) fn find<'a>(page: &'a Page, refs: &mut Refs, target: &Target) -> Option<Result<Node<'a>, StaleRef>> {
    if let Some(id) = target.as_ref() {
        return Some(refs.lookup(page, id));
    }
    let (written, id) = target.as_shown()?;
    let node = refs.lookup(page, id).ok()?;
    let (label, written) = (Label::with_ref(node, None), Folded::new(&written));
    (written.is_said_by(&label.name) || written.is_said_by(&label.to_string())).then_some(Ok(node))
}
