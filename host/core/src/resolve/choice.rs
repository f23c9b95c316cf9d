//! Picks one of a list's options.

use kashsearch_page::refs::Label;
use kashsearch_page::{Node, SHOWN_NAME};
use kashsearch_text::escape::quote;
use kashsearch_text::{list, squash};

use super::likeness::{self, Grade};
use super::phrase::Phrase;
use super::{Builtin, Contender, ResolveError, Resolved, place};
use crate::intent::Target;

/// How many options a refusal lists.
const MAX_LISTED: usize = 20;

/// The one of `options` that `wanted` means, by the same rules as any label; failing that, by its `value` or as
/// `the second option`.
pub fn option<'a>(options: &[Node<'a>], wanted: &str) -> Result<Resolved<'a>, ResolveError> {
    let (phrase, verbatim) = (Phrase::new(wanted), squash(wanted));
    let labelled: Vec<_> = options.iter().map(|node| (*node, Phrase::new(&name(*node)))).collect();
    let judge = |(node, label): &(Node<'a>, Phrase)| {
        let (grade, confidence) = if name(*node).to_lowercase() == verbatim.to_lowercase() {
            (Grade::Verbatim, 1.0)
        } else if phrase.is(label) || phrase.is_start_of(label) {
            (Grade::Exact, 1.0)
        } else {
            // A numeric value is as often a position as what the option says.
            let is_value = node.attribute("value") == Some(wanted) && wanted.contains(char::is_alphabetic);
            likeness::semantic(&phrase, label, true)
                .or(is_value.then_some((Grade::Scattered, 0.9)))
                .or_else(|| Some((Grade::Typo, likeness::typo(&phrase, label)?)))?
        };
        Some((grade, confidence, *node))
    };
    let mut matches: Vec<_> = labelled.iter().filter_map(judge).collect();
    let best = matches.iter().map(|(grade, ..)| *grade).min();
    matches.retain(|(grade, ..)| Some(*grade) == best);
    // Lists repeat their most used options at the top.
    matches.dedup_by(|a, b| {
        a.2.tag() == "option" && a.2.name() == b.2.name() && a.2.attribute("value") == b.2.attribute("value")
    });
    if matches.is_empty() {
        matches.extend(counted(options, wanted).map(|node| (Grade::Synonym, 0.8, node)));
    }
    let wanted = quote(wanted, SHOWN_NAME);
    match matches[..] {
        [(grade, confidence, node)] => {
            let stage = match grade {
                Grade::Verbatim | Grade::Exact => Builtin::Exact,
                Grade::Typo => Builtin::Fuzzy,
                _ => Builtin::Semantic,
            };
            Ok(Resolved { node, stage: stage.as_str().into(), confidence })
        }
        [] => {
            let mut scored: Vec<_> =
                labelled.iter().map(|(node, label)| (likeness::similarity(&phrase, label), *node)).collect();
            if scored.len() > MAX_LISTED {
                scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            }
            let names = scored.into_iter().map(|(_, node)| Label::with_ref(node, None).name);
            Err(ResolveError::NoOption { wanted, options: list(names, MAX_LISTED, "option") })
        }
        _ => {
            let contender = |(.., node): &(_, _, Node<'_>)| Contender {
                label: Label::with_ref(*node, None),
                context: String::new(),
            };
            Err(ResolveError::Tie {
                target: wanted,
                candidates: matches.iter().take(6).map(contender).collect(),
                total: matches.len(),
            })
        }
    }
}

fn name(node: Node<'_>) -> String {
    if node.name().is_empty() { node.text_up_to(SHOWN_NAME * 4) } else { node.name().into() }
}

/// The option that `the second option` or `last` counts to. A prompt such as `Choose one` is not counted.
fn counted<'a>(options: &[Node<'a>], wanted: &str) -> Option<Node<'a>> {
    let readings = [wanted.to_owned(), format!("{wanted} one")].map(|text| Target::new(&text).descriptions());
    let number = readings.iter().flatten().find(|reading| reading.label.is_empty())?.ordinal?;
    place::nth(options.iter().copied().filter(|option| option.attribute("value") != Some("")), number)
}
