//! The words that may lead up to a verb: `please`, `Under Billing,`, `To continue,`.

use super::verb::Verb;
use crate::target::Relation;
use crate::token::{Phrases, Words};

const COURTESIES: Phrases = "please|now|just|simply|first|first ,|next ,|also|-|*|•";
/// These introduce an anchor as `for` does: `Find Ada and click Edit`.
const FINDING: Phrases = "find|locate|look for|where it says";
const CONDITIONS: Phrases = "if|unless|only if|in case|otherwise";
const PAUSES: Phrases = ",|:|and|then|, and|, then|and then";
/// The most words before a verb.
const MAX_LEAD: usize = 16;

/// The words before a verb that say where: the `Under Billing` of `Under Billing, click Edit`.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) relation: Relation,
    pub(super) anchor: Words<'a>,
}

impl<'a> Setting<'a> {
    /// The setting that `lead` gives, if it says where.
    pub(super) fn of(lead: Words<'a>) -> Option<Self> {
        let lead = lead.trim_end(PAUSES);
        let (relation, anchor) =
            lead.after(FINDING).map(|anchor| (Relation::In, anchor)).or(Relation::starting(lead))?;
        // `After` and `Before` say when, and `With` says how.
        let says_where = !matches!(relation, Relation::Before | Relation::After | Relation::With);
        (says_where && !anchor.is_empty()).then_some(Self { relation, anchor })
    }
}

/// `words` without a `please`, a bullet or the `2.` of a numbered list at the start.
pub(super) fn without_courtesies(words: Words<'_>) -> Words<'_> {
    let (first, rest) = (words.take(1).written(), words.skip(1));
    let numbered = if first.ends_with(')') { Some(rest) } else { rest.after(".") };
    numbered.filter(|_| first.trim_end_matches(')').parse::<u8>().is_ok()).unwrap_or(words).trim_start(COURTESIES)
}

/// The rest of `words` from their verb, if words that say where or why lead up to one.
///
/// A purpose is passed over, so it must name nothing: `To remove Grace, click Delete` may be said of Ada's row.
pub(super) fn after_lead(words: Words<'_>) -> Option<Words<'_>> {
    let is_purpose = |lead: Words<'_>| lead.after("to").is_some_and(Words::names_nothing);
    verbs_after_pause(words).find(|(lead, _)| Setting::of(*lead).is_some() || is_purpose(*lead)).map(|(_, rest)| rest)
}

/// Whether `words` start with a step that depends on something: `if the total is 5, click Pay`.
pub(super) fn is_conditional(words: Words<'_>) -> bool {
    words.after(CONDITIONS).is_some() && verbs_after_pause(words).next().is_some()
}

/// Each way to cut `words` into a lead and a rest that starts with a verb.
fn verbs_after_pause(words: Words<'_>) -> impl Iterator<Item = (Words<'_>, Words<'_>)> {
    (1..words.len().min(MAX_LEAD)).filter_map(move |length| {
        let (lead, rest) = (words.take(length), words.skip(length));
        let paused = rest.after(PAUSES).map(without_courtesies).filter(|rest| Verb::starting(*rest).is_some());
        Some((lead, paused.or(rest.after("click|tap|select|choose|type|enter").map(|_| rest))?))
    })
}
