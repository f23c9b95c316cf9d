//! The spatial stage: the one element of a role at the named place, or under the named caption.

use kashsearch_language::action::Purpose;
use kashsearch_language::target::{Kind, Relation, Selector, Target};
use kashsearch_page::Node;

use crate::label::Match;
use crate::search::{Found, Search, column};

/// How sure a match without a label is.
const CONFIDENCE: f32 = 0.8;

pub(super) fn find<'a>(search: &mut Search<'a>, selector: &Selector) -> Option<Found<'a>> {
    if !selector.label.is_empty() {
        return under_caption(search, selector).or_else(|| in_column(search, selector));
    }
    // `click Menu` names a label, and if no control has it, the page's one menu is not thereby meant.
    let is_role = !selector.role_may_be_label || selector.is_qualified() || search.purpose.is_for_regions();
    let nodes = search.of_kind(selector.kind.filter(|_| is_role)?);
    search.narrow(unlabelled(nodes), selector)
}

/// The field that text leads to without being its label: the box in the row of `check Grace`.
fn under_caption<'a>(search: &mut Search<'a>, selector: &Selector) -> Option<Found<'a>> {
    let kind = match (selector.kind, search.purpose) {
        _ if selector.ordinal.is_some() => return None,
        (Some(kind), _) => kind.is_field().then_some(kind)?,
        (None, Purpose::Check) => Kind::CheckBox,
        (None, Purpose::Fill | Purpose::Select | Purpose::Upload) => Kind::Field,
        _ => return None,
    };
    // A field with a label of its own is not what other text names, unless that label is the same in every row.
    let is_unnamed = |node: &Node<'_>| {
        let is_prompt = node.placeholder().as_deref() == Some(node.name());
        node.has_guessed_name() || is_prompt || (node.attribute("aria-label").is_some() && node.row().is_some())
    };
    // Outside a row, a sentence that starts with the words is no caption, and another field's label is not this one's.
    let captions = search.labels().exact(&selector.label);
    let is_captioned = |field: &Node<'_>| {
        field.row().is_some() || captions.iter().any(|it| it.node.control().is_none() && it.node.is_visible())
    };
    let fields = search.of_kind(kind).into_iter().filter(is_unnamed).filter(is_captioned).collect();
    let mut captioned = Selector { label: String::new(), ..selector.clone() };
    captioned.relations.push((Relation::In, Target::literal(&selector.label)));
    search.narrow(unlabelled(fields), &captioned)
}

/// The fields in the column that a label heads: `fill Quantity in the Hat row`.
fn in_column<'a>(search: &mut Search<'a>, selector: &Selector) -> Option<Found<'a>> {
    let mut headers = search.labels().exact(&selector.label);
    headers.retain(|it| !selector.relations.is_empty() && it.node.is_visible());
    let parts = headers.iter().flat_map(|header| column(header.node)).flat_map(Node::descendants);
    let fields = parts.filter(|node| node.role().is_field() && node.is_visible()).collect();
    search.narrow(unlabelled(fields), &Selector { label: String::new(), ..selector.clone() })
}

fn unlabelled(nodes: Vec<Node<'_>>) -> Vec<Match<'_>> {
    nodes.into_iter().map(|node| Match::unlabelled(node, CONFIDENCE)).collect()
}
