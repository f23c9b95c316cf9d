//! Picks one of a list's options, by the same rules as any label.

use kashsearch_language::target::{Relation, Target};
use kashsearch_page::refs::Label;
use kashsearch_page::{Node, SHOWN_NAME};
use kashsearch_text::escape::{escape, quote};
use kashsearch_text::terms::Ranker;
use kashsearch_text::{clip, list};

use crate::builtin::{equivalent, misspelt};
use crate::error::{Contender, ResolveError};
use crate::label::{Folded, Grade, LabelIndex, Match, leading_words};
use crate::pipeline::Resolved;
use crate::search::nth;
use crate::stage::Builtin;

/// How many options a refusal lists.
const MAX_LISTED: usize = 20;
const MAX_TIED: usize = 6;

/// The one of `options` that `wanted` names by its label, by its `value`, or as `the second option`.
pub fn option<'a>(options: &[Node<'a>], wanted: &str) -> Result<Resolved<'a>, ResolveError> {
    let labels = LabelIndex::of_options(options);
    let stages: [(Builtin, &dyn Fn() -> Vec<Match<'a>>); 4] = [
        (Builtin::Exact, &|| labels.exact(wanted)),
        (Builtin::Semantic, &|| [equivalent(&labels, wanted), by_start_or_value(&labels, wanted)].concat()),
        (Builtin::Spatial, &|| counted(options, wanted).map(|node| Match::unlabelled(node, 0.8)).into_iter().collect()),
        (Builtin::Fuzzy, &|| misspelt(&labels, wanted)),
    ];
    let found = stages.iter().map(|(stage, find)| (*stage, find())).find(|(_, matches)| !matches.is_empty());
    let Some((stage, mut matches)) = found else {
        return in_group(options, wanted).unwrap_or_else(|| Err(missing(options, wanted)));
    };
    let best = matches.iter().map(|it| it.grade).min();
    matches.retain(|it| Some(it.grade) == best);
    // Lists repeat their most used options at the top.
    let is_repeat = |a: Node<'_>, b: Node<'_>| {
        a.tag() == "option" && a.name() == b.name() && a.attribute("value") == b.attribute("value")
    };
    matches.dedup_by(|a, b| is_repeat(a.node, b.node));
    if let [only] = matches[..] {
        return Ok(Resolved::by(stage, only.node, only.confidence));
    }
    let contender = |it: &Match<'_>| {
        let context = it.node.option_group().map(|group| format!("in {}", escape(&clip(group, SHOWN_NAME))));
        Contender { label: Label::with_ref(it.node, None), context: context.unwrap_or_default() }
    };
    let candidates = matches.iter().take(MAX_TIED).map(contender).collect();
    Err(ResolveError::Tie { target: quote(wanted, SHOWN_NAME), candidates, total: matches.len() })
}

/// The option of `Portland in Oregon`, if there is such a group.
fn in_group<'a>(options: &[Node<'a>], wanted: &str) -> Option<Result<Resolved<'a>, ResolveError>> {
    Target::new(wanted).selectors().iter().find_map(|selector| {
        let [(Relation::In | Relation::Below, group)] = &selector.relations[..] else { return None };
        let groups: Vec<_> = group.selectors().iter().map(|it| Folded::new(&it.label)).collect();
        let is_member =
            |node: &Node<'_>| node.option_group().is_some_and(|name| groups.iter().any(|it| it.is_said_by(name)));
        let members: Vec<_> = options.iter().copied().filter(is_member).collect();
        (!members.is_empty()).then(|| option(&members, &selector.label))
    })
}

/// The options that start with three or more words of `wanted`, or whose `value` it is.
fn by_start_or_value<'a>(labels: &LabelIndex<'a>, wanted: &str) -> Vec<Match<'a>> {
    let folded = Folded::new(wanted);
    let is_named = |node: Node<'_>, label: &str| {
        // A numeric value is as often a position as what the option says.
        let is_value = node.attribute("value") == Some(wanted) && wanted.contains(char::is_alphabetic);
        is_value || leading_words(&folded, label).is_some_and(|(count, _)| count >= 3 || node.role().is_field())
    };
    labels
        .entries()
        .iter()
        .filter(|it| is_named(it.node, &it.text))
        .map(|it| it.matched(Grade::Leading, 0.75))
        .collect()
}

/// The option that `the second option` counts to. A prompt such as `Choose one` is not counted.
fn counted<'a>(options: &[Node<'a>], wanted: &str) -> Option<Node<'a>> {
    let selectors = [wanted.to_owned(), format!("{wanted} one")].map(|text| Target::new(&text).selectors());
    let number = selectors.iter().flatten().filter(|it| it.label.is_empty()).find_map(|it| it.ordinal)?;
    nth(options.iter().copied().filter(|option| option.attribute("value") != Some("")), number)
}

/// The refusal that lists the options, the closest first if there are too many to show.
fn missing(options: &[Node<'_>], wanted: &str) -> ResolveError {
    let ranker = Ranker::new(wanted);
    let mut names: Vec<_> =
        options.iter().map(|node| Label::with_ref(*node, None).name).map(|name| (ranker.score(&name), name)).collect();
    if names.len() > MAX_LISTED {
        names.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    let options = list(names.into_iter().map(|(_, name)| name), MAX_LISTED, "option");
    ResolveError::NoOption { wanted: quote(wanted, SHOWN_NAME), options }
}
