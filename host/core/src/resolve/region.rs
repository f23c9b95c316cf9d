//! Finds the part of a page that a name means.

use kashsearch_page::refs::{Label, Refs};
use kashsearch_page::{Node, Page, Role, SHOWN_NAME};
use kashsearch_text::escape::quote;
use kashsearch_text::list;

use super::fit::is_region;
use super::kind::{Aptness, aptness, embodies};
use super::likeness::{self, Grade};
use super::phrase::Phrase;
use super::{ResolveError, element, place, tie};
use crate::intent::description::Description;
use crate::intent::{Purpose, Target};

/// The landmark, heading, group, form, dialog, table or other element that `text` names. Its [`Node::section`] is
/// the region.
pub fn region<'a>(page: &'a Page, refs: &mut Refs, text: &str) -> Result<Node<'a>, ResolveError> {
    let target = Target::new(text);
    if let Some(id) = target.as_ref() {
        return Ok(refs.lookup(page, id)?);
    }
    let is_part =
        |node: &Node<'_>| is_region(*node) || node.role() == Role::Heading || page.dialogs().any(|it| it == *node);
    let regions: Vec<_> = page.nodes().filter(|node| node.is_visible() && is_part(node)).collect();
    let readings = target.descriptions();
    let plain = readings.iter().filter(|reading| reading.links.is_empty() && reading.place.is_none());
    let named = plain.filter_map(|reading| best(&regions, reading)).min_by_key(|(grade, _)| *grade);
    let wanted = quote(text, SHOWN_NAME);
    let found = element(page, refs, &target, Purpose::Read, None);
    match (named, found) {
        // A control that is named exactly beats a heading that only shares a word.
        (Some((grade, _)), Ok(found)) if grade > Grade::Synonym && found.note().is_none() => Ok(found.node),
        (Some((_, nodes)), _) if nodes.len() == 1 => Ok(nodes[0]),
        (Some((_, nodes)), _) => Err(tie::refuse(wanted, &nodes, refs)),
        (None, Err(error)) if error.is_absent() => {
            let mut names: Vec<_> = regions.iter().filter_map(|node| summary(*node)).collect();
            names.dedup();
            Err(ResolveError::NoRegion {
                wanted,
                regions: list(["page".into()].into_iter().chain(names), 16, "region"),
            })
        }
        (None, found) => found.map(|found| found.node),
    }
}

fn summary(node: Node<'_>) -> Option<String> {
    let label = Label::new(node.role(), node.name(), None);
    let is_plain_part = node.role().is_landmark() || node.role() == Role::Table;
    if label.name.is_empty() { is_plain_part.then(|| label.kind.into()) } else { Some(label.name) }
}

fn best<'a>(regions: &[Node<'a>], reading: &Description) -> Option<(Grade, Vec<Node<'a>>)> {
    let wanted = Phrase::new(&reading.label);
    let grade = |node: Node<'a>| {
        if wanted.is_empty() {
            return embodies(node, reading.kind?)
                .map(|it| if it == Aptness::Right { Grade::Synonym } else { Grade::Part });
        }
        reading.kind.map_or(Some(Aptness::Right), |kind| aptness(node, kind))?;
        let name = Phrase::new(node.name());
        let is_exact =
            wanted.is(&name) || wanted.is_start_of(&name) || (name.is_empty() && wanted.key() == node.role().as_str());
        let near = || {
            likeness::semantic(&wanted, &name, false)
                .map(|it| it.0)
                .or(likeness::typo(&wanted, &name).map(|_| Grade::Typo))
        };
        is_exact.then_some(Grade::Exact).or_else(near)
    };
    let graded: Vec<_> = regions.iter().filter_map(|node| Some((grade(*node)?, *node))).collect();
    let grade = graded.iter().map(|(grade, _)| *grade).min()?;
    let mut nodes: Vec<_> = graded.into_iter().filter(|it| it.0 == grade).map(|it| it.1).collect();
    let in_modal = |node: &Node<'_>| node.page().modals().any(|modal| modal.contains(*node));
    if nodes.iter().any(in_modal) {
        nodes.retain(in_modal);
    }
    // A group and the heading that names it are one region.
    nodes.dedup_by(|inner, outer| outer.section().contains(*inner));
    if let Some(number) = reading.ordinal {
        nodes = vec![place::nth(nodes.into_iter(), number)?];
    }
    Some((grade, nodes))
}
