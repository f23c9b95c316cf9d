//! Writes MathML on one line, as a person would type it: `(-b±√(b^2-4ac))/(2a)`.

use super::gap::Gap;
use super::script::Script;
use super::writer::Affix;
use crate::model::{Marks, Node, NodeId, Page, Visibility};

/// What to write around a part of a formula: for its place in its parent, then for what it is.
pub(super) fn affixes(part: Node<'_>) -> impl Iterator<Item = Affix> {
    let own = match part.tag() {
        "msqrt" if is_compound(part) => Some(Affix::new("√(", ")")),
        "msqrt" => Some(Affix::new("√", "")),
        "mtable" => Some(Affix::new("[", "]")),
        "mfrac" | "mtext" => Some(Affix::apart(Gap::BetweenWords)),
        "mn" => Some(Affix::apart(Gap::BetweenDigits)),
        // A name of several letters is a function, and not a product.
        "mi" | "mo" if tokens(part).any(|name| name.chars().count() > 1) => Some(Affix::apart(Gap::BetweenWords)),
        _ => None,
    };
    of_place(part).into_iter().chain(own)
}

fn of_place(part: Node<'_>) -> Option<Affix> {
    let parent = part.parent()?;
    let place = || parent.children().filter(|child| !child.is_text()).take(3).position(|child| child == part);
    let bracketed = |open, plain| if is_compound(part) { Affix::new(open, ")") } else { Affix::new(plain, "") };
    let is_accent = || !tokens(part).any(|token| token.contains(|c: char| c.is_alphanumeric() || "∞+-−*∗".contains(c)));
    let has_no_bar =
        || parent.attribute("linethickness").is_some_and(|it| it.trim_end_matches(char::is_alphabetic) == "0");
    Some(match parent.tag() {
        "mtable" if place() != Some(0) => Affix::new("; ", ""),
        "mtr" if place() != Some(0) => Affix::new(", ", ""),
        "mfrac" | "mroot" | "msup" | "msub" | "msubsup" | "mover" | "munder" | "munderover" => {
            match (parent.tag(), place()?) {
                ("mfrac" | "mroot" | "msup" | "msubsup", 0) if is_compound(part) => Affix::new("(", ")"),
                (_, 0) => return None,
                ("mfrac", _) if has_no_bar() => Affix::new(", ", ""),
                ("mfrac", _) => bracketed("/(", "/"),
                ("mroot", _) => Affix::new("^(1/", ")"),
                _ if is_accent() => return None,
                ("msub" | "munder", _) | ("msubsup" | "munderover", 1) => Script::Lowered.marks(is_compound(part)),
                _ => Script::Raised.marks(is_compound(part)),
            }
        }
        _ => return None,
    })
}

fn tokens(part: Node<'_>) -> impl DoubleEndedIterator<Item = &str> + Clone {
    part.descendants().filter_map(Node::raw_text).map(str::trim).filter(|token| !token.is_empty())
}

/// Whether it needs brackets to be read as one term.
fn is_compound(part: Node<'_>) -> bool {
    let mut rest = tokens(part);
    let (first, last) = (rest.next(), rest.next_back());
    let has_own_brackets = first == Some("(") && last == Some(")") && !rest.clone().any(|token| token == ")");
    let is_signed = matches!(first, Some("-" | "−")) && rest.next().is_none();
    last.is_some() && !has_own_brackets && !is_signed
}

/// Lets hidden MathML stand in for the drawing beside it.
///
/// Typesetters draw a formula as a picture, or as boxes whose text is out of order, and add MathML for screen readers.
pub(in crate::model) fn replace_drawings(page: &mut Page) {
    let formulas = page.nodes().filter(|node| node.tag() == "math");
    let pairs: Vec<_> = formulas.filter_map(with_drawing).collect();
    for (source, drawing) in pairs {
        let (rect, on_screen) = (page.node(drawing).rect(), page.node(drawing).is_on_screen());
        let [source, drawing] = [source, drawing].map(|id| id.index()..page.node(id).span().end.index());
        for entry in &mut page.entries[source] {
            (entry.rect, entry.visibility) = (rect, Visibility::Visible);
            entry.marks.set(Marks::ON_SCREEN, on_screen);
            entry.marks |= Marks::FORMULA;
        }
        for entry in &mut page.entries[drawing] {
            entry.visibility = entry.visibility.max(Visibility::Concealed);
            entry.marks = (entry.marks - Marks::ON_SCREEN) | Marks::FORMULA | Marks::ANNOTATION;
        }
    }
}

/// The wrapper that hides `math`, and the drawing that is shown instead.
fn with_drawing(math: Node<'_>) -> Option<(NodeId, NodeId)> {
    let wrapper = math.parent().filter(|wrapper| wrapper.children().all(|child| child == math || child.is_blank()))?;
    let mut others = wrapper.parent()?.children().filter(|other| *other != wrapper && !other.is_blank());
    let is_drawing = |other: &Node<'_>| other.is_visible() && other.attribute("aria-hidden") == Some("true");
    let drawing = others.next().filter(|other| is_drawing(other) && others.next().is_none())?;
    let is_hidden = !math.descendants().any(|part| part.is_text() && !part.is_blank() && part.is_visible());
    is_hidden.then(|| (wrapper.id(), drawing.id()))
}

impl Node<'_> {
    /// Whether it lies in a MathML formula.
    pub fn is_in_formula(self) -> bool {
        self.entry().marks.contains(Marks::FORMULA)
    }
}
