//! A whole sentence as loose evidence: its words, and what it says of an element's looks and neighbours.
//!
//! The grammar's readings are exact and often none fits. A sketch always exists, and claims little: any word of it may
//! still turn out to be part of a label.

mod lexicon;
mod looks;
mod reader;

use kashsearch_page::colour::Hue;

pub(super) use self::lexicon::GESTURES;
pub(crate) use self::lexicon::{is_function_word, is_generic_word};
use super::qualifier::{Kind, Place, Relation};
use super::words::{Words, tokenize};

/// A longer text is more than one request.
pub(super) const MAX_BYTES: usize = 240;

/// The sentence that a target was taken from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sentence {
    text: String,
    pub(crate) mood: Mood,
}

/// How plainly a sentence asks for something to be done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mood {
    /// The grammar has a reading for it.
    Command,
    /// `I need the annual report`.
    Request,
    /// `Where are the reports?`
    Question,
    /// `the reports link`.
    Fragment,
}

impl Sentence {
    /// None if `text` says more than evidence can weigh: what not to do, a condition or a value.
    pub(super) fn new(text: &str, mood: Mood) -> Option<Self> {
        if text.len() > MAX_BYTES || text.contains("{{") {
            return None;
        }
        let text = lexicon::with_pauses(text);
        (!lexicon::has_reservation(Words::new(&text, &tokenize(&text)))).then_some(Self { text, mood })
    }

    pub(crate) fn sketch(&self) -> Sketch {
        reader::read(Words::new(&self.text, &tokenize(&self.text)))
    }
}

/// What a sentence says.
#[derive(Debug, Default)]
pub(crate) struct Sketch {
    /// Every word, in order.
    pub(crate) terms: Vec<Term>,
    pub(crate) cues: Vec<Cue>,
    /// The relation of each [`Part::Spot`].
    pub(crate) spots: Vec<Relation>,
    /// Whether it says to click or fill something, as one does who has the element before them.
    pub(crate) has_gesture: bool,
}

/// A word, or a quotation.
#[derive(Debug)]
pub(crate) struct Term {
    pub(crate) text: String,
    pub(crate) sort: Sort,
    pub(crate) part: Part,
}

impl Term {
    fn is_subject(&self) -> bool {
        self.part == Part::Subject && self.sort >= Sort::Plain
    }

    /// The sort of one word of a compound or a quotation.
    pub(crate) fn sort_of_part(&self, folded: &str) -> Sort {
        match self.sort {
            _ if is_function_word(folded) => Sort::Function,
            Sort::Plain if is_generic_word(folded) => Sort::Generic,
            sort => sort,
        }
    }
}

/// How much a word says, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sort {
    /// `the`, `please`.
    Function,
    /// It is a part of a [`Cue`], unless it is in a label: `blue`, `link`.
    Describing,
    /// It may be in a label, and is no loss if not: `open`, `page`.
    Generic,
    /// What sort of thing is meant, which a label may well leave unsaid: `posting`, `logo`.
    Noun,
    Plain,
    /// A capital, a digit or another script singles it out.
    Marked,
    Quoted,
}

/// What a stretch of the sentence is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// The element.
    Subject,
    /// Why it is wanted, where the subject names it too.
    Motive,
    /// Something that it is in or near, by its place in [`Sketch::spots`].
    Spot(usize),
}

/// Words that describe rather than name.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cue {
    pub(crate) look: Look,
    pub(crate) part: Part,
    /// Whether it describes what the element is in: `in the blue bar`.
    pub(crate) is_of_holder: bool,
    /// Its first term.
    pub(crate) term: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Look {
    Kind(Kind),
    Hue(Hue),
    Place(Place),
    /// The one that is furthest towards a place.
    Extreme(Place),
    /// 1 is the first, -1 the last.
    Ordinal(i32),
    /// The number of its row: `item 5`.
    Row(usize),
    Middle,
    /// How many there are like it.
    Count(usize),
    Small,
    Large,
    /// About as wide as it is high.
    Squat,
}

impl Look {
    pub(crate) fn kind(self) -> Option<Kind> {
        if let Self::Kind(kind) = self { Some(kind) } else { None }
    }
}

impl Sketch {
    /// Whether `part` is about something beside the element.
    pub(crate) fn is_neighbour(&self, part: Part) -> bool {
        matches!(part, Part::Spot(spot) if self.spots[spot] != Relation::In)
    }

    /// Whether it points to a control, and does not just state a goal.
    pub(crate) fn points(&self) -> bool {
        self.has_gesture || self.names_widget()
    }

    /// Whether it has a word such as `button` or `link`.
    pub(crate) fn names_widget(&self) -> bool {
        self.cues
            .iter()
            .any(|cue| self.terms[cue.term].sort == Sort::Describing && cue.look.kind().is_some_and(Kind::is_widget))
    }

    /// Whether it could only have been said by someone who sees the screen.
    pub(crate) fn is_visual(&self) -> bool {
        let points = |term: &Term| term.sort == Sort::Function && matches!(&*term.text, "this" | "these" | "here");
        self.terms.iter().any(points)
            || self.cues.iter().any(|cue| !matches!(cue.look, Look::Kind(_) | Look::Ordinal(_) | Look::Row(_)))
    }
}
