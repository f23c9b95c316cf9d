//! Marks raised and lowered text where it would otherwise run on: `10^6` and `x_i`, but `1st` and `H2O`.

use super::gap::{Gap, are_adjacent};
use super::writer::Affix;
use crate::dom::Flags;
use crate::model::Node;

/// Longer raised text is small print.
const MAX_SCRIPT: usize = 24;
const ORDINAL_ENDINGS: [&str; 10] = ["st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "nde"];

/// Where text stands against its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    Raised,
    Lowered,
}

impl Script {
    /// That of an element, by its tag or its style.
    pub fn of(element: Node<'_>) -> Option<Self> {
        match (element.tag(), element.flags()) {
            ("sup", _) => Some(Self::Raised),
            ("sub", _) => Some(Self::Lowered),
            (_, flags) if flags.contains(Flags::RAISED) => Some(Self::Raised),
            (_, flags) => flags.contains(Flags::LOWERED).then_some(Self::Lowered),
        }
    }

    /// Whether `text` is small digits at the top of the figure `last`. Style has many ways to put cents there.
    pub fn is_drawn_raised(last: Node<'_>, text: Node<'_>) -> bool {
        let (high, low) = (text.rect(), last.rect());
        let is_above = || {
            // A box that is stretched to the height of its row has its text at the top.
            let is_stretched = high.y == low.y && high.height == low.height;
            is_stretched || high.center().y + 2.0 < low.center().y
        };
        let is_apart = |outer: Node<'_>| outer.is_control() || matches!(outer.tag(), "td" | "th" | "li");
        u32::from(text.font_size()) * 10 < u32::from(last.font_size()) * 9
            && last.raw_text().is_some_and(|figure| figure.trim_end().ends_with(|c: char| c.is_ascii_digit()))
            && text.raw_text().is_some_and(|digits| digits.trim().len() <= 2 && digits.trim().parse::<u8>().is_ok())
            && last.is_visible()
            && are_adjacent(last, text)
            && last.ancestors().take(3).take_while(|outer| !outer.contains(text)).all(|it| !is_apart(it))
            && is_above()
    }

    /// What to write around `node`, which follows `written` and `gap`.
    pub fn affix(self, node: Node<'_>, written: &str, gap: Gap) -> Affix {
        let texts = node.subtree().take(16).filter(|inner| inner.is_visible()).filter_map(Node::raw_text);
        let content: String = texts.flat_map(str::chars).take(MAX_SCRIPT + 1).collect();
        let content = content.trim();
        let is_numerator = node.next_sibling().and_then(Node::raw_text).is_some_and(|it| it.starts_with(['/', '⁄']));
        if is_numerator || content.chars().count() >= MAX_SCRIPT {
            return Affix::apart(Gap::BetweenWords);
        }
        if !self.needs_mark(content, written, gap) {
            return Affix::apart(Gap::BetweenDigits);
        }
        let terms = content.split(|c: char| !c.is_alphanumeric() && c != '.').filter(|term| !term.is_empty());
        Affix { is_attached: true, ..self.marks(terms.count() > 1) }
    }

    /// Its mark, with brackets for a script of several terms.
    pub fn marks(self, is_compound: bool) -> Affix {
        match (self, is_compound) {
            (Self::Raised, false) => Affix::new("^", ""),
            (Self::Raised, true) => Affix::new("^(", ")"),
            (Self::Lowered, false) => Affix::new("_", ""),
            (Self::Lowered, true) => Affix::new("_(", ")"),
        }
    }

    fn needs_mark(self, content: &str, written: &str, gap: Gap) -> bool {
        let (Some(left), Some(right)) = (written.chars().next_back(), content.chars().next()) else { return false };
        let joins_digits = left.is_numeric() && right.is_numeric();
        if gap > Gap::Space || (gap == Gap::Space && !joins_digits) {
            return false;
        }
        let is_digits = content.chars().all(char::is_numeric);
        let word = written.rsplit(char::is_whitespace).next().unwrap_or_default();
        let follows_point = word.strip_suffix(['.', ',']).is_some_and(|figure| figure.ends_with(char::is_numeric));
        // A year that ends a sentence may have a footnote, and a price its cents.
        let is_year = word.len() == 5 && word.starts_with(['1', '2']);
        let is_cents = follows_point && is_digits && content.len() == 2 && !is_year;
        match self {
            Self::Raised if is_cents || (left.is_numeric() && ORDINAL_ENDINGS.contains(&content)) => false,
            Self::Raised => (right.is_alphanumeric() || "+-−–".contains(right)) && !"([/".contains(left),
            Self::Lowered => joins_digits || (left.is_alphanumeric() && right.is_alphanumeric() && !is_digits),
        }
    }
}
