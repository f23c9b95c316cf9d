//! Reads a target as a label and its qualifiers.
//!
//! Any keyword may be part of a label (`Last 7 days`, `Stores near me`), so a target has several readings, and the
//! resolver takes the first that the page supports.

mod gist;
mod head;

use kashsearch_page::refs::Ref;

pub(crate) use self::head::COLOURS;
use super::caveats::{Caveats, Source};
use super::qualifier::{Kind, Link, Place, Relation, Side};
use super::words::{Phrases, Words, tokenize};
use super::{Target, Values, goal, lead};

/// A longer target is a label and nothing else.
const MAX_WORDS: usize = 40;
/// How many of a target's relation words, from its end, may start a qualifier, and how many at once.
const MAX_CUTS: usize = 6;
const MAX_QUALIFIERS: u32 = 3;

const ARTICLES: Phrases = "the|a|an|this|that|your|its|their";
/// Words that lead up to a relation and add nothing to it.
const LEAD_IN: Phrases = ",|just|directly|immediately|located|found|shown|listed|displayed|that is|which is|that's\
    |that appears|which appears|that comes|which comes|that sits|sitting|positioned|placed|linked|that was|which was|dated|posted|published|uploaded|you see|, the one|, right";
/// Cut in two, these leave a word that also begins their opposite.
pub(super) const PHRASAL_VERBS: Phrases =
    "sign in|log in|log on|sign on|check in|opt in|zoom in|clock in|turn on|switch on";
const WHOLE_PAGE: Phrases = "page|screen|window|site|website|homepage|home page|web page|webpage|viewport";
/// Parts of a page that people point by and that markup seldom names. None of them is one record among others.
const SCENERY: Phrases = "bar|banner|strip|ribbon|band|notice|box|panel|area|section|column|paragraph|text|sentence\
    |description|title|subtitle|heading|headline|name|address|image|photo|picture|logo|map|carousel|slider|hero|list|links|icons\
    |buttons|options|tabs|menu|navigation|nav|navbar|toolbar|sidebar|header|footer|breadcrumb|breadcrumbs|trail|pagination\
    |page|site|job|product|article|cookie|cookies|consent|social|media|share|language|languages|utility|alert|intro\
    |announcement|details|summary|post|search|filter|filters|results|content|side|corner|edge|message|location|path|widget|popup|pop-up|welcome|top|bottom|left|right|main|site's|page's\
    |the|of|row of|set of|group of";
/// Scenery whatever it is said to be about: `the ticker bar`.
const BACKDROPS: Phrases = "bar|banner|strip|ribbon|toolbar|carousel|map|menu|navigation|nav|name|title|heading|headline\
    |sentence|paragraph|text|note|notice|links|icons|buttons|logo|image|photo|picture|illustration|widget";
/// What a whole page may be about.
const TOPICS: Phrases = "page|site|website|app|map|form|table|list|menu|dialog|header|footer|banner|carousel|video|player\
    |article|post|job|product|company|store|shop|clinic|hospital|office|location|repository|project";
/// Verbs that follow `to` when a sentence goes on to say why.
const AIMS: Phrases = "see|view|open|go|get|find|learn|read|start|begin|continue|proceed|finish|show|display|expand\
    |access|browse|return|visit|switch|change|close|dismiss|submit|save|confirm|complete|search|look|reveal|check|create\
    |sign|log|download|watch|play|explore|reach|bring|run|send|apply|make|move|jump|hide|accept|agree|refuse|decline|keep|choose|pick|select\
    |filter|list|add|remove|delete|edit|allow|enable|disable|turn|reset|clear|register|join|contact|call|share|print";
const SHOWING: Phrases = "it|which|currently|now|shows|says|reads|showing|labelled|labeled";
const ASIDES: Phrases = "in order to|so that|so you|if you|if your|if you're|when you|for more|for details|for further|, not|not the one|rather than|instead of|, which|, where";

/// One reading of a target.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Description {
    /// What the element says; empty if only qualifiers describe it.
    pub(crate) label: String,
    pub(crate) kind: Option<Kind>,
    /// 1 is the first, -1 the last.
    pub(crate) ordinal: Option<i32>,
    /// How many there are said to be: `the second of the three buttons`.
    pub(crate) count: Option<usize>,
    pub(crate) place: Option<Place>,
    pub(crate) links: Vec<Link>,
    pub(crate) basis: Basis,
    /// Words were dropped that could have been part of the label, so only a whole label may match.
    pub(crate) needs_whole_label: bool,
    /// A colour was dropped, so a label that names one is another thing.
    pub(crate) has_lost_colour: bool,
    /// It says how the element looks, so its author has it on screen.
    pub(crate) is_in_sight: bool,
    /// It is said to be round or square.
    pub(crate) is_squat: bool,
    pub(crate) caveats: Caveats,
}

/// How much a reading takes for granted, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// Every word is the label's or is known.
    #[default]
    Literal,
    /// Words around the label are taken to describe it: `the Engineer posting`, `Save to finish`.
    Trimmed,
    /// A qualifier points by scenery, which need only be plausible: `in the green bar`.
    Scenic,
    /// No word says that the container is one: `Delete Grace`, `the billing City`.
    Implied,
    /// Only the words that carry the meaning are looked for: `the notice dated 17 May`.
    Gist,
}

impl Description {
    /// Whether it says left or right, which only the screen has: nearly all of a long page is at one or the other.
    pub(crate) fn is_about_screen(&self) -> bool {
        let is_sideways = |it: &Self| it.place.is_some_and(|place| place.down.is_none());
        is_sideways(self) || self.links.iter().any(|link| link.anchor.descriptions().iter().any(is_sideways))
    }

    /// Whether it gives a colour, which cannot be checked, in place of a label.
    pub(crate) fn goes_by_colour(&self) -> bool {
        self.has_lost_colour && self.label.is_empty()
    }

    fn on_basis(self, basis: Basis) -> Self {
        Self { basis: self.basis.max(basis), ..self }
    }

    fn whole(self) -> Self {
        Self { needs_whole_label: true, ..self }
    }

    /// Takes on the caveats of its sentence, and those of its `own` words that it has dropped.
    fn heeding(mut self, sentence: &Caveats, own: &Caveats) -> Self {
        let anchors = self.links.iter().map(|link| link.anchor.text());
        let number = self.ordinal.map(|it| it.to_string()).into_iter().chain(self.count.map(|it| it.to_string()));
        let kept = anchors.chain(number).fold(self.label.clone(), |kept, more| format!("{kept} {more}"));
        self.caveats.add(sentence, &kept);
        self.caveats.add(own, &kept);
        self.caveats.source = sentence.source.clone();
        self
    }
}

/// The ref that `words` are: `e7`, `[e7]`, `button e7` or `Save(e7)`.
pub(super) fn reference(words: Words<'_>) -> Option<Ref> {
    let words = words.trim_end(".").trim_start("the|ref");
    if let Some((_, id)) = shown(words) {
        // In `Delete for Ada(e4)` the ref may be the neighbour's; only the page can tell.
        return (1..words.len()).all(|at| Relation::starting(words.skip(at)).is_none()).then_some(id);
    }
    let parse =
        |words: Words<'_>| words.written().trim_matches(['[', ']', '@']).trim_start_matches("ref=").parse().ok();
    let at = words.each().take(4).position(|word| parse(word).is_some())?;
    let is_role = |words: Words<'_>| words.is_empty() || Kind::of(words).is_some();
    parse(words.skip(at).take(1)).filter(|_| is_role(words.take(at)) && is_role(words.skip(at + 1)))
}

/// The label and the ref of an element as a view shows it: `[btn: Save(e7)]`.
pub(super) fn shown(words: Words<'_>) -> Option<(&str, Ref)> {
    let (label, id) = words.trim_end(".").written().trim_end_matches(']').strip_suffix(')')?.rsplit_once('(')?;
    Some((label, id.parse().ok().filter(|_| !label.ends_with('\\'))?))
}

/// Every reading of `words`, the most literal first.
pub(super) fn all(words: Words<'_>, values: &Values, caveats: &Caveats) -> Vec<Description> {
    let reader = Reader { values };
    let words = Some(words.trim_end(".|。|,|please")).filter(|rest| !rest.is_empty()).unwrap_or(words);
    if words.is_quoted() || words.len() > MAX_WORDS {
        return vec![reader.labelled(words, &Description::default()).heeding(caveats, &Caveats::default())];
    }
    let mut readings = reader.sentence(words);
    if let Some((title, entry)) = words.splits(goal::PATH).next() {
        let text = format!("{} in {}", entry.written(), title.written());
        readings.extend(reader.sentence(Words::new(&text, &tokenize(&text))));
    }
    for text in without_gloss(words) {
        let glossless = reader.sentence(Words::new(&text, &tokenize(&text)));
        readings.extend(glossless.into_iter().map(|reading| reading.on_basis(Basis::Trimmed)));
    }
    let has_scenery =
        |reading: &&Description| !reading.label.is_empty() && reading.links.iter().any(|link| link.is_scenery);
    let scenic: Vec<_> = readings.iter().filter(has_scenery).map(|it| it.clone().on_basis(Basis::Scenic)).collect();
    readings.extend(scenic);
    readings.extend(gist::readings(words, &readings));
    readings.sort_by_key(|reading| reading.basis);
    // The object of `Delete the photo of Ada` is one thing, and not a photo's Delete in Ada's row.
    readings.retain(|reading| reading.links.len() <= 1 || !matches!(caveats.source, Source::Verb(_)));
    let own = Caveats::of(words).filled(values);
    let mut distinct = Vec::new();
    for reading in readings.into_iter().map(|reading| reading.heeding(caveats, &own)) {
        if !distinct.contains(&reading) {
            distinct.push(reading);
        }
    }
    distinct
}

/// `words` without what restates them: `the menu icon (three lines)`, `Help, the last item`.
fn without_gloss(words: Words<'_>) -> Vec<String> {
    let is_described = |words: Words<'_>| words.after(ARTICLES).is_some();
    let mut texts = Vec::new();
    let bracketed = words.written().split_once(" (").and_then(|(head, rest)| Some((head, rest.split_once(')')?)));
    if let Some((head, (gloss, tail))) =
        bracketed.filter(|_| !words.each().any(|it| it.is_quoted() && it.written().contains('(')))
    {
        let tokens = tokenize(gloss);
        let gloss = Words::new(gloss, &tokens);
        if Relation::starting(gloss).is_some() {
            texts.push(format!("{head} {}{tail}", gloss.written()));
        } else if Place::starting(gloss).is_some_and(|(_, rest)| rest.is_empty()) {
            texts.push(format!("{head} at {}{tail}", gloss.written()));
        } else if gloss.after("the one|not").is_some() {
            texts.push(format!("{head}{tail}"));
        } else if is_described(words) {
            texts.extend([format!("{head}{tail}"), format!("{}{tail}", gloss.trim_start(SHOWING).written())]);
        }
    }
    if let Some((first, second)) = words.splits(",").next() {
        let (name, gloss) = if is_described(first) && (second.is_capitalized() || second.is_quoted()) {
            (second, first)
        } else {
            (first, second)
        };
        let is_vague = |word: Words<'_>| !word.is_capitalized() && !word.is_quoted() && !word.is("one");
        texts.extend(
            (!is_described(name) && is_described(gloss) && (name.is_quoted() || gloss.each().all(is_vague)))
                .then(|| name.written().into()),
        );
    }
    let owned = (1..words.len()).find_map(|at| Some((at, words.take(at).before_possessive()?)));
    if let Some((at, owner)) = owned {
        texts.push(format!("the {} of {owner}", words.skip(at).written()));
        // `the map's zoom button` names only what the page is about.
        let is_topic = at == 2 && is_described(words) && Words::new(owner, &tokenize(owner)).is(TOPICS);
        texts.extend(is_topic.then(|| format!("the {}", words.skip(at).written())));
    }
    texts
}

/// What still says which `wanted` is meant, past the reason that follows it: `Download to save a copy on the Basics card`.
fn qualifier_after_aim<'a>(words: Words<'a>, wanted: Words<'_>) -> Option<Words<'a>> {
    let aim = words.skip(wanted.len()).after("to")?;
    let says_where = |rest: &Words<'_>| Relation::starting(*rest).is_some_and(|(_, it)| goal::is_marked(it));
    (1..aim.len()).map(|at| aim.skip(at)).find(says_where).filter(|_| Caveats::of(words).exclusions.is_empty())
}

struct Reader<'a> {
    values: &'a Values,
}

impl Reader<'_> {
    /// The readings of `words`, and those without a closing reason: `Save to keep your changes`.
    fn sentence(&self, words: Words<'_>) -> Vec<Description> {
        let is_reason = |(wanted, aim): &(Words<'_>, Words<'_>)| {
            let is_complete = Kind::ending(*wanted).next().is_some() || wanted.each().any(Words::is_quoted);
            let has_object = aim.skip(1).after("the|a|an|your|it|this|them|all").is_some();
            // `the link to regulation 1071` says which link.
            let is_naming = Kind::of(wanted.trim_start(ARTICLES)).is_some() && goal::is_marked(*aim);
            !aim.is_capitalized()
                && !is_naming
                && aim.after("the").is_none()
                && (aim.after(AIMS).is_some() || has_object || is_complete)
        };
        // `if you see a total under $100` is no reason, but a test that nothing here can make.
        let is_test =
            |(wanted, _): &(Words<'_>, Words<'_>)| words.skip(wanted.len() + 1).after(lead::SIGHTINGS).is_some();
        let reason = words
            .splits("to")
            .find(is_reason)
            .into_iter()
            .chain(words.splits(ASIDES).next().filter(|aside| !is_test(aside)));
        let mut readings = self.qualified(words);
        if let Some((wanted, _)) = reason.min_by_key(|(wanted, _)| wanted.len()) {
            let trim = |it: Description| {
                if it.kind.is_none() && it.links.is_empty() { it.on_basis(Basis::Trimmed) } else { it }
            };
            if let Some(place) = qualifier_after_aim(words, wanted) {
                let text = format!("{} {}", wanted.trim_end(",").written(), place.written());
                readings.extend(self.qualified(Words::new(&text, &tokenize(&text))).into_iter().map(trim));
            }
            readings.extend(self.qualified(wanted.trim_end(",")).into_iter().map(trim));
        }
        readings
    }

    /// Cuts `words` into a head and qualifiers in every way, with the fewest cuts and the longest head first.
    fn qualified(&self, words: Words<'_>) -> Vec<Description> {
        let starts_link = |at: &usize| Relation::starting(words.skip(*at)).is_some_and(|(_, rest)| !rest.is_empty());
        let cuts: Vec<_> = (1..words.len()).rev().filter(starts_link).take(MAX_CUTS).collect();
        let mut subsets: Vec<u32> = (0..1 << cuts.len()).filter(|it: &u32| it.count_ones() <= MAX_QUALIFIERS).collect();
        subsets.sort_by_key(|subset| subset.count_ones());
        let read = |subset: u32| {
            let (mut head, mut qualifiers) = (words, Description::default());
            for (_, at) in cuts.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1) {
                self.qualify(head.skip(*at), &mut qualifiers)?;
                qualifiers.needs_whole_label |= head.take(at + 1).before(PHRASAL_VERBS).is_some();
                head = head.take(*at).trim_end(LEAD_IN);
            }
            Some(self.heads(head, qualifiers))
        };
        subsets.into_iter().filter_map(read).flatten().collect()
    }

    /// Adds a qualifier such as `next to Ada` or `at the top of the form`.
    fn qualify(&self, words: Words<'_>, description: &mut Description) -> Option<()> {
        let (mut relation, mut anchor) = Relation::starting(words).filter(|(_, anchor)| !anchor.is_empty())?;
        // What is left of `next to` or `to the left of`, cut in the middle.
        anchor.before("next|close|to|the").is_none().then_some(())?;
        if words.after("between").is_some() {
            let (first, second) = anchor.splits("and").next()?;
            description.links.extend([self.link(Relation::After, first), self.link(Relation::Before, second)]);
            return Some(());
        }
        if words.after("at the end of").is_some() && anchor.trim_start(ARTICLES).is(WHOLE_PAGE) {
            description.place = Some(Place { across: None, down: Some(Side::End) });
            return Some(());
        }
        let place =
            Place::starting(anchor.trim_start("the")).filter(|_| matches!(relation, Relation::In | Relation::Near));
        if let Some((place, rest)) = place.filter(|(_, rest)| rest.is_empty() || rest.after("of").is_some()) {
            description.place = Some(place);
            (relation, anchor) = (Relation::In, rest.trim_start("of"));
        }
        let is_page = relation == Relation::In && (anchor.is_empty() || anchor.trim_start(ARTICLES).is(WHOLE_PAGE));
        if !is_page {
            // What holds the element narrows the field before anything picks the nearest.
            let at = if relation == Relation::In { 0 } else { description.links.len() };
            description.links.insert(at, self.link(relation, anchor));
        }
        Some(())
    }

    fn labelled(&self, words: Words<'_>, base: &Description) -> Description {
        Description { label: self.values.fill(&words.text()), ..base.clone() }
    }

    fn link(&self, relation: Relation, anchor: Words<'_>) -> Link {
        let owner = anchor.before_possessive().unwrap_or(anchor.written());
        let named = anchor.after("the|that|this").map(|rest| rest.trim_start(head::COLOURS).trim_start(head::LOOKS));
        let named = named.map(|rest| Place::starting(rest).map_or(rest, |(_, rest)| rest));
        let is_scenery = relation != Relation::With
            && named.is_some_and(|rest| {
                (rest.trim_start(SCENERY).is_empty() || rest.before(BACKDROPS).is_some_and(|it| it.len() <= 2))
                    && !rest.each().any(Words::is_capitalized)
            });
        Link { relation, anchor: Target::with_values(owner, self.values), is_scenery }
    }
}
