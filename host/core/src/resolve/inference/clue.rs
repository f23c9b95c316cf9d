//! The clues that speak for or against a control, and the weight of each.
//!
//! The weights are a conditional logit's, rounded; `docs/benchmarks.md` says what they were fitted to.

/// The score of nothing on the page being meant.
pub(super) const NOTHING: f32 = 4.6;

/// Something that is so of a control, given a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Clue {
    /// Its label has a word of the sentence.
    Named,
    /// The same, for each word, by how few labels have it.
    Says,
    /// How much of its label the sentence says.
    Share,
    /// The label and the sentence have the same words.
    Complete,
    /// It is not named, but its icon or its behaviour is.
    Implied,
    /// For each word that only its icon, its behaviour or its address has.
    Hints,
    /// For each word that it has and that only describes, or says why it is wanted.
    SaysInPassing,
    /// For each word that it has and that the whole page is about.
    Commonplace,
    /// It has none of the sentence's words.
    Unnamed,
    /// It has none of those that say which element is meant.
    Subjectless,
    /// It does what the verb says.
    DoesVerb,
    /// It does not.
    IgnoresVerb,
    /// It says that it does something else.
    UnaskedVerb,
    /// It is the title of a record, and the sentence names another control of that.
    PassedOver,
    /// For each word in its column's header, or in the markup around it.
    Framed,
    /// For each word in its row, card or section.
    Held,
    /// Such a word is in no other.
    SingledOut,
    /// It lacks a word that the page's title has.
    OnlyTopic,
    /// For each word that is not near it.
    LacksWord,
    /// For each name or number that is not near it.
    LacksName,
    /// It is what a role word says.
    RightKind,
    /// It might be taken for that.
    LooseKind,
    /// It could not.
    OtherKind,
    /// It has the colour.
    Filled,
    /// Its text or its border has.
    Drawn,
    /// It is a picture.
    UnknownColour,
    /// It has another.
    OtherColour,
    /// What it stands on has another colour than is said.
    OffGround,
    /// How well it has the size or the shape.
    Shape,
    /// It is at the place.
    There,
    /// How far it is from there.
    Away,
    /// It is at the other end.
    Elsewhere,
    /// It is nearer to there than its like are.
    Outermost,
    /// The markup has it in the menu, footer or table that is named.
    InHolder,
    /// It cannot be in that.
    OutOfHolder,
    /// It is the one that an ordinal counts to.
    Counted,
    /// It is not.
    Miscounted,
    /// It is one of as many as is said.
    OfSoMany,
    /// It is not.
    OfOtherCount,
    /// How near it is to the neighbour.
    Beside,
    /// No control on that side is nearer.
    Nearest,
    /// How much nearer another is.
    Beyond,
    /// It is on another side.
    WrongSide,
    /// It is on screen.
    OnScreen,
    /// The same, for a sentence that goes by what is seen.
    InSight,
    /// It takes the text that is to be typed.
    Field,
    /// It heads a column.
    ColumnHeader,
    /// It is a heading, or a box around controls.
    Holder,
    /// The stages found it by its label.
    FoundByLabel,
    /// They found it by a sentence that names nothing.
    FoundByLooks,
    /// They found it by what is around it.
    FoundDespiteLabel,
    /// It is one of those that tied there.
    Tied,
}

impl Clue {
    /// How much it adds to the logarithm of the odds.
    fn weight(self) -> f32 {
        match self {
            Self::Named => 0.3,
            Self::Says => 1.9,
            Self::Share => 1.8,
            Self::Complete => 0.7,
            Self::Implied => 0.7,
            Self::Hints => 1.7,
            Self::SaysInPassing => 1.4,
            Self::Commonplace => -1.2,
            Self::Unnamed => -0.8,
            Self::Subjectless => -0.7,
            Self::DoesVerb => 0.4,
            Self::IgnoresVerb => -1.4,
            Self::UnaskedVerb => -0.4,
            Self::PassedOver => -5.0,
            Self::Framed => 1.2,
            Self::Held => 1.3,
            Self::SingledOut => 1.6,
            Self::OnlyTopic => -1.3,
            Self::LacksWord => -0.5,
            Self::LacksName => -3.0,
            Self::RightKind => 0.6,
            Self::LooseKind => -0.7,
            Self::OtherKind => -0.5,
            Self::Filled => 2.9,
            Self::Drawn => 1.1,
            Self::UnknownColour => 0.0,
            Self::OtherColour => -3.7,
            Self::OffGround => -1.6,
            Self::Shape => 0.4,
            Self::There => 0.7,
            Self::Away => -1.6,
            Self::Elsewhere => -1.9,
            Self::Outermost => 1.2,
            Self::InHolder => 0.5,
            Self::OutOfHolder => -2.3,
            Self::Counted => 1.7,
            Self::Miscounted => -3.5,
            Self::OfSoMany => 0.7,
            Self::OfOtherCount => -1.4,
            Self::Beside => 1.0,
            Self::Nearest => 1.4,
            Self::Beyond => -3.6,
            Self::WrongSide => -1.3,
            Self::OnScreen => 3.0,
            Self::InSight => 4.0,
            Self::Field => 0.9,
            Self::ColumnHeader => -1.6,
            Self::Holder => -3.5,
            Self::FoundByLabel => 2.5,
            Self::FoundByLooks => 4.3,
            Self::FoundDespiteLabel => 3.2,
            Self::Tied => 0.4,
        }
    }
}

/// The clues of one control, each with its strength.
#[derive(Debug, Default)]
pub(super) struct Evidence(Vec<(Clue, f32)>);

impl Evidence {
    pub(super) fn add(&mut self, clue: Clue, strength: f32) {
        match self.0.iter_mut().find(|(own, _)| *own == clue) {
            Some((_, sum)) => *sum += strength,
            None => self.0.extend((strength != 0.0).then_some((clue, strength))),
        }
    }

    /// Adds a clue that holds or does not, and counts once.
    pub(super) fn note(&mut self, clue: Clue, holds: bool) {
        if holds && !self.has(clue) {
            self.0.push((clue, 1.0));
        }
    }

    pub(super) fn has(&self, clue: Clue) -> bool {
        self.0.iter().any(|(own, _)| *own == clue)
    }

    pub(super) fn score(&self) -> f32 {
        self.0.iter().map(|(clue, strength)| clue.weight() * strength).sum()
    }

    /// The score from what the sentence says alone.
    pub(super) fn said(&self) -> f32 {
        self.score() - if self.has(Clue::OnScreen) { Clue::OnScreen.weight() } else { 0.0 }
    }
}
