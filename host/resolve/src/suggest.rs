//! What a refusal offers instead: the elements that share the most words with the target.

use kashsearch_language::action::Purpose;
use kashsearch_language::target::{Selector, Target};
use kashsearch_page::refs::{Label, Refs};
use kashsearch_page::{Node, Page, Role, SHOWN_NAME};
use kashsearch_text::escape::quote;
use kashsearch_text::list;
use kashsearch_text::terms::Ranker;

use crate::error::{Contender, ResolveError};
use crate::label::Source;
use crate::role::is_region;
use crate::search::Search;
use crate::tie;
use crate::tier::Tier;

const MAX_SUGGESTIONS: usize = 3;
const MAX_REGIONS: usize = 16;
/// So many of the closest labels are ranked again by their rows.
const SHORT_LIST: usize = 200;

/// The visible controls that suit the verb and come closest to the labels of `selectors`. `unsure` ones come first.
pub(crate) fn closest<'a>(
    search: &Search<'a>,
    selectors: &[Selector],
    unsure: &[Node<'a>],
    refs: &mut Refs,
) -> Vec<Contender> {
    let mut labels: Vec<_> = selectors.iter().map(|it| it.label.as_str()).filter(|label| !label.is_empty()).collect();
    labels.sort_by_key(|label| label.len());
    let rankers: Vec<_> = labels.first().into_iter().chain(labels.last()).map(|label| Ranker::new(label)).collect();
    let controls = search
        .labels()
        .entries()
        .iter()
        .filter(|it| it.source != Source::Text && it.node.is_control() && it.node.is_visible());
    let scored = controls.map(|it| (rankers.iter().map(|ranker| ranker.score(&it.text)).fold(0.0, f64::max), it.node));
    let mut scored: Vec<_> = scored.filter(|(score, _)| *score > 0.0).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.truncate(SHORT_LIST);

    // Of twins, the one whose row is most like the anchor is the closest. One that the verb cannot go to comes last.
    let anchors: Vec<_> =
        selectors.iter().flat_map(|it| &it.relations).take(1).map(|(_, it)| Ranker::new(&it.barest().label)).collect();
    for (score, node) in &mut scored {
        let texts = node.row().map(|row| row.text_up_to(SHOWN_NAME)).into_iter().chain(tie::record_name(*node));
        let row = anchors.first().map_or(0.0, |anchor| texts.map(|text| anchor.score(&text)).fold(0.0, f64::max));
        *score += row / 4.0 - if search.tier(*node).is_some() { 0.0 } else { 1.0 };
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let unsure = unsure.iter().copied().filter(|node| node.is_visible());
    let mut ranked = Vec::from_iter(unsure.chain(scored.iter().map(|(_, node)| *node)));
    // What lies behind a modal takes no input, however well its label fits.
    ranked.sort_by_cached_key(|node| Tier::by_place(*node, None));
    let mut nodes = Vec::new();
    for node in ranked {
        if nodes.len() < MAX_SUGGESTIONS && !nodes.iter().any(|kept: &Node<'_>| *kept == node || kept.leads_where(node))
        {
            nodes.push(node);
        }
    }
    let suggestion = |node: &Node<'a>| {
        let mut contender = tie::contender(*node, &nodes, refs);
        // A button is never offered without the row that it would act on.
        let row = tie::record_name(*node)
            .filter(|_| contender.context.is_empty() && (node.role() != Role::Link || !anchors.is_empty()));
        contender.context.extend(row.map(|row| format!("in {row}")));
        if let Some(why) = unfitness(search.purpose).filter(|_| search.tier(*node).is_none()) {
            contender.context = format!("{} ({why})", contender.context).trim_start().into();
        }
        contender
    };
    nodes.iter().map(suggestion).collect()
}

/// Why a control that cannot serve `purpose` was not taken, though it may have the very label.
fn unfitness(purpose: Purpose) -> Option<&'static str> {
    match purpose {
        Purpose::Fill => Some("takes no text"),
        Purpose::Select => Some("shows no options; click it"),
        Purpose::Check => Some("cannot be checked"),
        _ => None,
    }
}

/// The refusal of a region that `page` lacks, with those that it has.
pub(crate) fn regions(page: &Page, wanted: &Target) -> ResolveError {
    let is_part =
        |node: &Node<'_>| is_region(*node) || node.role() == Role::Heading || page.dialogs().any(|it| it == *node);
    let name = |node: Node<'_>| {
        let label = Label::new(node.role(), node.name(), None);
        let goes_by_role = node.role().is_landmark() || node.role() == Role::Table;
        if label.name.is_empty() { goes_by_role.then(|| label.kind.into()) } else { Some(label.name) }
    };
    let mut names: Vec<_> = page.nodes().filter(|node| node.is_visible() && is_part(node)).filter_map(name).collect();
    names.dedup();
    let ranker = Ranker::new(&wanted.text());
    names.sort_by(|a, b| ranker.score(b).total_cmp(&ranker.score(a)));
    let regions = list(["page".into()].into_iter().chain(names), MAX_REGIONS, "region");
    ResolveError::NoRegion { wanted: quote(&wanted.template(), SHOWN_NAME), regions }
}
