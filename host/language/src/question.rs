//! The questions of `query`, such as `what is the balance?`.
//!
//! A question that fits no form here is still answered from its words, so parsing one never fails.

use std::str::FromStr;

use kashsearch_text::input::{BadLength, checked};
use kashsearch_text::values::Values;

use crate::condition::{Condition, Countable, countable};
use crate::target::{Kind, Target};
use crate::token::{Phrases, Tokens, Words};

const ON_THE_PAGE: Phrases = "on the page|on this page|in the page|in this page|of the page|of this page\
    |of the current page|does the page have|does this page have|here";
/// The most words of the subject of a yes-or-no question.
const MAX_SUBJECT: usize = 12;
const BOX: Phrases =
    "box|bounding box|position|size|dimensions|width|height|coordinates|size and position|position and size";
/// The CSS properties that some words for a style stand for.
const STYLES: &[(&str, Phrases)] = &[
    ("color", "color|colour|text color|text colour|font color|font colour"),
    ("background-color", "background|background colour|background color"),
    ("font-family font-size font-weight", "font|typeface"),
    ("font-size", "text size"),
    ("color background-color font-family font-size font-weight", "style|styles|css"),
];
/// How the names of other CSS properties begin.
const PROPERTIES: &str = "font border margin padding display opacity outline overflow cursor visibility z line text \
    background box letter transform flex gap";
const INTERROGATIVES: &[(Interrogative, Phrases)] = &[
    (Interrogative::HowMany, "how many|number of|the number of|the total number of|count of"),
    (Interrogative::HowMuch, "how much"),
    (Interrogative::When, "when"),
    (Interrogative::Where, "where"),
    (Interrogative::Who, "who"),
    (Interrogative::Open, "is|are|does|do|can|did|was|will|should|why|how do|how can|how to"),
];
const PERIODS: Phrases = "morning|evening|day|week|weekend|month|quarter|season|year|time";

/// Something asked about a page.
#[derive(Debug, Clone)]
pub struct Question {
    /// Its words, without the question mark.
    pub text: String,
    /// What sort of answer it wants.
    pub interrogative: Interrogative,
    /// What it calls the page itself: the `job` of `this job`.
    pub own_noun: Option<String>,
    /// Its parses, in the order in which to try them.
    pub queries: Vec<Query>,
}

/// What sort of answer a question wants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants are named by their question words")]
pub enum Interrogative {
    What,
    HowMany,
    HowMuch,
    When,
    Where,
    Who,
    /// A yes, a no or a reason, which no single value is.
    Open,
}

/// One parse of a [`Question`].
#[derive(Debug, Clone)]
pub enum Query {
    /// The page's title.
    Title,
    /// The page's address.
    Url,
    /// The page's only heading of the top level.
    MainHeading,
    /// The entry of the page's metadata with this name.
    Metadata(String),
    /// The element that has the keyboard.
    Focus,
    /// Whether a condition holds.
    Whether(Condition),
    /// Whether something is on the page.
    Exists(Target),
    /// How many elements there are.
    Count(Countable),
    /// Something about a control or another element.
    Element(Aspect, Target),
    /// The value that the question's words label on the page.
    Fact,
    /// An element's box, or else these CSS properties of it.
    Style {
        /// The element.
        target: Target,
        /// The properties; none for its box.
        properties: Vec<String>,
        /// Whether it may be asked of a thing and not of its text, as in `the size of the Oxford shirt`.
        may_be_fact: bool,
    },
}

/// What is asked of an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    /// Its value, or else its text.
    Value,
    /// The option that is chosen in it, or the one of its like that is.
    Chosen,
    /// Where it leads.
    Address,
    /// Its state.
    State,
    /// Its options.
    Options,
    /// Nothing but its name is given: `what is the price?`.
    Unsaid,
}

impl Question {
    /// Every target in it.
    pub fn targets(&self) -> Vec<&Target> {
        let targets = self.queries.iter().flat_map(|query| match query {
            Query::Whether(condition) => condition.targets().collect(),
            Query::Count(things) => vec![&things.target],
            Query::Exists(target) | Query::Element(_, target) | Query::Style { target, .. } => vec![target],
            _ => Vec::new(),
        });
        targets.collect()
    }
}

impl FromStr for Question {
    type Err = BadLength;

    fn from_str(text: &str) -> Result<Self, BadLength> {
        let tokens = Tokens::new(checked(text, "question")?.trim_end_matches(['?', '？', '.', ' ']));
        let words = tokens.words().trim_start("please");
        let words = words.before(ON_THE_PAGE).filter(|rest| !rest.is_empty()).unwrap_or(words);
        let topic = words.after("what is|what's|what’s|whats|what are|which is|tell me|give me|show me|get|read");
        let topic = topic.unwrap_or(words).trim_start("the|a|an|current");

        let mut queries = Vec::from_iter(about_page(topic));
        queries.extend(yes_or_no(words));
        queries.extend(count(words, topic));
        queries.extend([about_element(words, topic), Query::Fact]);
        queries.extend(styles(words, topic));

        let mut starts = [words].into_iter().chain(words.splits("is").take(1).map(|(_, rest)| rest));
        let counts = starts.any(|it| it.after_one_of(&INTERROGATIVES[..1]).is_some());
        let leading = words.after_one_of(INTERROGATIVES).map_or(Interrogative::What, |(sort, _)| sort);
        let own_noun = words.splits("this").next().map(|(_, rest)| rest.take(1)).filter(|noun| !noun.is(PERIODS));
        Ok(Self {
            text: words.written().into(),
            interrogative: if counts { Interrogative::HowMany } else { leading },
            own_noun: own_noun.map(|noun| noun.written().into()),
            queries,
        })
    }
}

fn about_page(topic: Words<'_>) -> Option<Query> {
    let property = topic.after("page|page's|document|tab|site|website|this page's").unwrap_or(topic);
    let is_of_page = |name| property.len() < topic.len() && property.is(name);
    let metadata = |name: &str| Some(Query::Metadata(name.to_lowercase()));
    if property.is("title") {
        Some(Query::Title)
    } else if property.is("url") || is_of_page("address") || topic.is("where am i|what page am i on|what page is this")
    {
        Some(Query::Url)
    } else if property.is("main heading|h1|headline|heading|top heading") {
        Some(Query::MainHeading)
    } else if property.is("language|lang") || topic.is("what language is the page in|what language is this page in") {
        metadata("language")
    } else if is_of_page("description") {
        metadata("description")
    } else if property.before("canonical url|canonical link").is_some() {
        metadata("canonical")
    } else {
        metadata(property.after("meta")?.written())
    }
}

/// `is Alerts checked`, `is there a dialog`, `does the title contain Inbox`.
fn yes_or_no(words: Words<'_>) -> Vec<Query> {
    let whether = |claim: &str| Condition::parse(claim, &Values::default()).ok().map(Query::Whether);
    if let Some(thing) = words.after("is there|are there|does the page have") {
        vec![Query::Exists(Target::new(thing.trim_start("any|a|an").written()))]
    } else if let Some(rest) = words.after("is|are") {
        let claim = |at| whether(&format!("{} is {}", rest.take(at).written(), rest.skip(at).written()));
        (1..rest.len().min(MAX_SUBJECT + 1)).rev().filter_map(claim).collect()
    } else {
        words.after("does|do").and_then(|claim| whether(claim.written())).into_iter().collect()
    }
}

/// `how many links are in the nav`, `how many rows does the table have`, `how many rows are Active`.
fn count(words: Words<'_>, topic: Words<'_>) -> Option<Query> {
    let things = words.after("how many|count").or(topic.after("number of|count of|total number of"))?;
    let owned =
        things.splits("does|do").next().and_then(|(things, owner)| Some((things, owner.before("have|contain")?)));
    let owned = owned.or(things.splits("are there in|are in|are on").next());
    let things = things.before("are there|are shown|are listed|are visible|are|exist").unwrap_or(things);
    let countable = |things: Words<'_>, container| countable(things, container, &Values::default());
    let described = things.splits("are|have|has|say|show|contain").next().filter(|_| owned.is_none());
    Some(Query::Count(match (owned, described) {
        (Some((things, owner)), _) => countable(things, Some(owner))?,
        (_, Some((things, said))) => {
            let is_record = Kind::ending(things).any(|(kind, _)| kind.is_record());
            let (things, said) = (things.written(), said.written());
            let text = if is_record { format!("{things} with {said}") } else { format!("{said} {things}") };
            countable(Tokens::new(&text).words(), None).filter(|it| is_record || it.state.is_some())?
        }
        _ => countable(things, None)?,
    }))
}

fn about_element(words: Words<'_>, topic: Words<'_>) -> Query {
    if words.is("what has focus|what has the focus|what is focused|which element has focus|which element is focused") {
        return Query::Focus;
    }
    let between = |starts, ends| words.after(starts).and_then(|rest| rest.before(ends));
    let around = |starts, ends| topic.after(starts).or(topic.before(ends));
    let chosen_in = words.splits("selected in|selected for|chosen in|chosen for").next().map(|(_, field)| field);
    let aspects = [
        (Aspect::Chosen, chosen_in.or(between("which|what", "is selected|is chosen|is checked|is active"))),
        (Aspect::Chosen, topic.after("selected")),
        (Aspect::Value, around("value of|value in|text of|text in|content of|in", "value")),
        (Aspect::Value, between("what does", "say|show|contain|read|hold").or(between("what is", "set to"))),
        (Aspect::Address, around("url of|href of|target of|link of|url for", "url|href")),
        (Aspect::Address, between("where does", "go to|go|lead to|lead|point to|point|link to")),
        (Aspect::State, topic.after("state of")),
        (Aspect::Options, around("options in|options of|options for|choices in", "options")),
    ];
    let (aspect, subject) =
        aspects.into_iter().find_map(|(aspect, it)| Some((aspect, it?))).unwrap_or((Aspect::Unsaid, topic));
    Query::Element(aspect, Target::new(subject.written()))
}

/// `how big is X`, `the font size of X`, `what colour is X`.
fn styles(words: Words<'_>, topic: Words<'_>) -> Vec<Query> {
    let style = |subject: Words<'_>, properties, may_be_fact| Query::Style {
        target: Target::new(subject.written()),
        properties,
        may_be_fact,
    };
    let sized = words.after("how big is|how wide is|how tall is|how large is|where is");
    let asked_first = words.after("what|which").and_then(|rest| rest.splits("is|does").next());
    let asked_first = asked_first.map(|(property, subject)| (property, subject.trim_end("have|use")));
    let named = [topic.splits("of").next(), asked_first].into_iter().flatten().filter_map(|(property, subject)| {
        let properties = if property.is(BOX) { Vec::new() } else { properties(property)? };
        let is_technical = properties.iter().any(|name| name != "color") || property.len() > 1 || property.is("box");
        Some(style(subject, properties, !is_technical))
    });
    sized.map(|subject| style(subject, Vec::new(), true)).into_iter().chain(named).collect()
}

fn properties(words: Words<'_>) -> Option<Vec<String>> {
    let words = words.after("computed|css").filter(|rest| !rest.is_empty()).unwrap_or(words);
    if let Some((names, _)) = STYLES.iter().find(|(_, known)| words.is(known)) {
        return Some(names.split(' ').map(String::from).collect());
    }
    let name = words.written().to_lowercase().replace(' ', "-").replace("colour", "color");
    let is_known = PROPERTIES.split_whitespace().any(|start| name.split('-').next() == Some(start));
    (is_known && name != "text").then(|| vec![name])
}
