//! The words that may lead up to a verb: `please`, `Under Billing,`, `No account yet?`.

use super::caveats::Caveats;
use super::goal::is_marked;
use super::grammar::Setting;
use super::verbs::Verb;
use super::words::{Phrases, Words};

const COURTESIES: Phrases = "please|kindly|now|just|simply|first|first ,|next ,|also|lastly|can you|could you|you can\
    |i need you to|i want you to|i'd like you to|you need to|you should|let's|be sure to|make sure to|go ahead and|-|*|•";
/// These begin ordinary messages too, so they lead up to a verb only where a goal may stand.
const WANTING: Phrases = "i want to|i'd like to|i would like to|i need to|i wish to|help me|try to|would you|will you";
/// How the words before a verb begin when they say where.
const SETTINGS: Phrases =
    "in|on|at|under|from|within|inside|below|above|beneath|underneath|along|across|among|next to|beside|near|for";
/// How they begin when they name a thing to look for: `Find Ada and click Edit`.
const SEARCHES: Phrases = "find|locate|look for";
/// How they begin when they give a field's label.
const PROMPTS: Phrases = "where it says|where it asks for|where it asks";
/// How they end when they say who is to act: `New users should click Register`.
const MODALS: Phrases = "should|can|may|must|need to|will need to|have to|could";
const NEGATIONS: Phrases = "not|don't|don’t|never|avoid|nobody|no one";
/// How they begin when they make the step depend on something.
const CONDITIONS: Phrases = "if|unless|only if|in case|otherwise|else";
const QUESTIONS: Phrases = "is|are|was|were|does|did|has";
/// Conditions that are about the reader, who has met them by asking.
const WISHES: Phrases = "you|your|this is your|it is your|it's your|you're|you've|you'd|you’re|you’ve|you’d|prompted|asked|needed|necessary|desired";
pub(super) const SIGHTINGS: Phrases = "you see|you find|you get|you notice|you can see|you don't see|you do not see";
/// How they end when `for` brings in what is wanted, and no record.
const WANTS: Phrases = "version|details|information|help|instructions|options|list|view|overview|updates|assistance";
/// How they begin when they say why or when.
const MOTIVES: Phrases = "to|if|when|once|after|before";
const PAUSES: Phrases = ",|:|and|then|, and|, then|and then";
/// Verbs that need no pause before them.
const COMMANDS: Phrases = "click|tap|select|choose|type|enter";
/// The most words that are searched for the end of a setting.
const MAX_SETTING: usize = 16;
const MAX_COURTESIES: usize = 8;

/// What a clause may begin with. The less that parts it from text to type, the plainer it must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    Verb,
    /// A verb, or words that say where or why.
    Setting,
    /// Those, a goal or a remark.
    Any,
}

/// One way in which words lead up to a verb.
pub(super) struct Lead<'a> {
    /// Whether they say where.
    pub(super) is_setting: bool,
    pub(super) body: Words<'a>,
}

/// Each way in which `start` may begin with words that say where, why or who, from the likeliest down.
pub(super) fn leads(start: Words<'_>, opening: Opening) -> impl Iterator<Item = Lead<'_>> {
    let is_setting = start
        .after(SETTINGS)
        .or(start.after("to the left|to the right"))
        .or(start.after(SEARCHES))
        .or(start.after(PROMPTS))
        .is_some();
    let is_led = is_setting || start.after(MOTIVES).or(start.after(CONDITIONS)).is_some();
    let cuts = (1..start.len().min(MAX_SETTING)).map(move |length| (start.take(length), start.skip(length)));
    let paused = cuts.clone().filter(move |(lead, _)| is_led && lead.len() > 1).filter_map(move |(lead, rest)| {
        // In a sentence with capitals, a record's name has one too.
        let is_common = |words: Words<'_>| {
            lead.is_capitalized() && !is_marked(words) && words.after("the|this|that|your").is_none()
        };
        let is_want = lead.after("for").is_some_and(|wanted| lead.before(WANTS).is_some() || is_common(wanted));
        Some(Lead { is_setting: is_setting && !is_want, body: rest.after(PAUSES)? })
    });
    let unmarked =
        cuts.clone().filter(move |(lead, rest)| is_setting && lead.len() > 1 && rest.after(COMMANDS).is_some());
    let remarks = cuts.filter(move |_| opening == Opening::Any).filter_map(|(lead, rest)| {
        let is_question = lead.written().ends_with(['?', '!']);
        let body = if is_question {
            rest
        } else {
            rest.after(":|.|,|-|–|—")
                .or(rest.after(MODALS).filter(|_| lead.after("no|who|what|why|when|how|where").is_none()))
                .filter(|_| !is_negative(lead))?
        };
        let (verb, _) = Verb::starting(without_courtesies(body))?;
        // `Search by name: type Ada`.
        let names_field = verb == Verb::Type && rest.after(":").is_some();
        (is_question || rest.after(",").is_none() || verb.is_unmistakable())
            .then_some(Lead { is_setting: names_field, body })
    });
    paused.chain(unmarked.map(|(_, body)| Lead { is_setting: true, body })).chain(remarks)
}

/// `words` from the first that is no `please` or the like.
pub(super) fn without_courtesies(words: Words<'_>) -> Words<'_> {
    std::iter::successors(Some(words), |words| words.after(COURTESIES)).take(MAX_COURTESIES).last().unwrap_or(words)
}

/// The same, and without an `I want to` if a goal may follow.
pub(super) fn without_preamble(words: Words<'_>, opening: Opening) -> Words<'_> {
    let words = without_courtesies(words);
    words.after(WANTING).filter(|_| opening == Opening::Any).map_or(words, without_courtesies)
}

/// Whether `words` say not to do what follows. A capital within them begins a label, such as `Not now`.
pub(super) fn is_negative(words: Words<'_>) -> bool {
    let negates =
        |at: usize| words.skip(at).after(NEGATIONS).is_some() && (at == 0 || !words.skip(at).is_capitalized());
    (0..words.len()).any(negates) || words.before("without").is_some()
}

/// Whether `lead` makes its step depend on what the page shows.
pub(super) fn is_conditional(lead: Words<'_>) -> bool {
    let asked = lead.after(QUESTIONS).filter(|_| lead.written().contains('?'));
    lead.after(CONDITIONS).or(asked).is_some_and(|it| it.after(WISHES).is_none() || it.after(SIGHTINGS).is_some())
}

/// What a `lead` that is passed over singles out. Its first capital only begins the sentence, unless a colon follows.
pub(super) fn caveats(lead: Words<'_>) -> Caveats {
    let is_caption = lead.before(":|-|–|—").is_some() && lead.after("note|tip|important|next|then|now").is_none();
    match lead.after("step") {
        Some(_) => Caveats::default(),
        None => Caveats::of(if is_caption { lead } else { lead.skip(1) }),
    }
}

/// The end of a sentence that reaches its goal by typing: `Sign up by entering a@b.test in Email`.
pub(super) fn typing_after_goal(start: Words<'_>) -> Option<Words<'_>> {
    let rests = (1..start.len().min(MAX_SETTING)).map(|length| start.skip(length));
    rests.take_while(|rest| rest.after(PAUSES).is_none()).find(|rest| rest.after("by typing|by entering").is_some())
}

/// What the words of a lead that says where point to.
pub(super) fn setting(lead: Words<'_>) -> Setting<'_> {
    let words = lead.trim_end(PAUSES);
    match words.after(SEARCHES).or(words.after(PROMPTS)) {
        Some(found) => Setting { relation: "for", anchor: found },
        None if words.after(SETTINGS).or(words.after("to")).is_none() => Setting { relation: "in", anchor: words },
        None => Setting { relation: words.take(1).written(), anchor: words.skip(1) },
    }
}
