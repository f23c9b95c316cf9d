//! The evidence of looks: what a control is, its colour, its place, and the part of the page that holds it.

use std::cell::LazyCell;

use kashsearch_page::colour::Hue;
use kashsearch_page::{Node, Role, Tint};

use super::clue::{Clue, Evidence};
use super::family::Family;
use super::labels::Labelled;
use super::scene::Scene;
use crate::intent::qualifier::{Kind, Place};
use crate::intent::sketch::{Cue, Look, Sort};
use crate::resolve::kind::{self, Aptness};
use crate::resolve::{heed, place};

/// The area of a control that is neither small nor large, in square pixels.
const MIDDLING: f32 = 3000.0;

pub(super) fn weigh<'a>(control: &Labelled<'a>, scene: &Scene<'_, 'a>, evidence: &mut Evidence) {
    let (sketch, wording) = (scene.sketch, scene.wording());
    let node = control.node;
    let family = LazyCell::new(|| Family::of(node, scene));
    let is_in_label = |cue: &Cue| {
        // A document's address often has its title: `second-reading.pdf`.
        let is_said =
            |word| control.label.same.has(word) || (matches!(cue.look, Look::Ordinal(_)) && control.says(word));
        wording.telling().filter(|word| word.term == cue.term).any(is_said)
    };
    let counted = |is_so| if is_so { Clue::Counted } else { Clue::Miscounted };
    for cue in sketch.cues.iter().filter(|cue| !sketch.is_neighbour(cue.part)) {
        match cue.look {
            Look::Kind(Kind::Item) if sketch.terms[cue.term].sort == Sort::Noun => {}
            Look::Kind(kind) if cue.is_of_holder => weigh_holder(node, kind, scene, evidence),
            Look::Kind(kind) => weigh_kind(node, kind, is_in_label(cue), evidence),
            _ if is_in_label(cue) => {}
            Look::Hue(hue) if cue.is_of_holder => evidence.note(Clue::OffGround, !stands_on(node, hue)),
            Look::Hue(hue) => weigh_tint(node, hue, evidence),
            Look::Place(place) => {
                weigh_place(node, place, evidence);
                evidence.note(Clue::Outermost, !cue.is_of_holder && family.is_outermost(place));
            }
            Look::Extreme(place) => evidence.note(counted(family.is_outermost(place)), true),
            Look::Ordinal(number) if family.is_nth(number, |_| true) => evidence.note(Clue::Counted, true),
            Look::Ordinal(number) => evidence.note(Clue::Miscounted, !family.is_nth(number, Node::is_on_screen)),
            Look::Row(number) => evidence.note(counted(row_number(node) == Some(number)), true),
            Look::Middle => evidence.note(counted(family.is_middle()), true),
            Look::Count(count) => {
                evidence.note(if family.has(count) { Clue::OfSoMany } else { Clue::OfOtherCount }, true)
            }
            Look::Small => evidence.add(Clue::Shape, -size(node)),
            Look::Large => evidence.add(Clue::Shape, size(node)),
            Look::Squat => evidence.add(Clue::Shape, if node.rect().is_squat() { 1.0 } else { -1.0 }),
        }
    }
}

/// Which of its list or table the row of `node` is, not counting a header.
fn row_number(node: Node<'_>) -> Option<usize> {
    let row = node.row()?;
    let is_header = |row: Node<'_>| row.children().all(|cell| cell.is_blank() || cell.role() == Role::HeaderCell);
    let mut rows = row.parent()?.children().filter(|other| other.is_row() && other.is_visible() && !is_header(*other));
    let first = row.parent()?.attribute("start").and_then(|start| start.parse().ok()).unwrap_or(1usize);
    first.checked_add(rows.position(|other| other == row)?)
}

/// From -1 for a small icon to 1 for a large button.
fn size(node: Node<'_>) -> f32 {
    ((node.rect().area().max(1) as f32 / MIDDLING).ln() / 1.5).clamp(-1.0, 1.0)
}

fn weigh_kind(node: Node<'_>, kind: Kind, is_in_label: bool, evidence: &mut Evidence) {
    use Kind::*;
    match (kind, kind::aptness(node, kind)) {
        // People call nearly any control by these words.
        (Text | Thing | Row | Item | Section | Column | List | Form | Heading | Cell, _) | (Link | Button, Some(_)) => {
        }
        (_, Some(Aptness::Right)) => evidence.note(Clue::RightKind, true),
        (Tab | Menu | Option, Some(Aptness::Loose)) => {}
        (_, Some(Aptness::Loose)) => evidence.note(Clue::LooseKind, !is_in_label),
        (_, None) => evidence.note(Clue::OtherKind, !is_in_label),
    }
}

fn weigh_holder(node: Node<'_>, kind: Kind, scene: &Scene<'_, '_>, evidence: &mut Evidence) {
    use Kind::*;
    let (rect, screen) = (node.rect(), node.page().viewport());
    let is_plausible = match kind {
        Sidebar => rect.right() < screen.width * 2 / 5 || rect.x > screen.width * 3 / 5,
        Table | List => node.row().is_some(),
        Dialog => node.is_pinned(),
        Breadcrumb | Form => false,
        Header | Footer | Navigation | Menu | Main => kind::could_hold(kind, node, kind == Footer && scene.has_footer),
        Row | Item => {
            return evidence.note(
                Clue::OutOfHolder,
                node.landmark().is_some_and(kind::is_furniture) && heed::record_of(node).is_none(),
            );
        }
        // No markup tells a box or a section from any other.
        _ => return,
    };
    let is_declared = node.ancestors().any(|outer| kind::embodies(outer, kind).is_some());
    evidence.note(Clue::InHolder, is_declared);
    evidence.note(Clue::OutOfHolder, !is_declared && !is_plausible);
}

fn weigh_tint(node: Node<'_>, hue: Hue, evidence: &mut Evidence) {
    let clue = match node.tint(hue) {
        Tint::Filled => Clue::Filled,
        Tint::Drawn => Clue::Drawn,
        Tint::Touched => return,
        Tint::Unknown => Clue::UnknownColour,
        Tint::Other => Clue::OtherColour,
    };
    evidence.note(clue, true);
}

fn stands_on(node: Node<'_>, hue: Hue) -> bool {
    node.fill().into_iter().chain(node.grounds().take(2)).any(|fill| fill.is(hue))
}

fn weigh_place(node: Node<'_>, place: Place, evidence: &mut Evidence) {
    let (across, down) = place::offsets(node, place);
    evidence.add(Clue::Away, (across.min(1.0) + down.min(1.0)) as f32);
    evidence.note(Clue::There, across.max(down) < 0.35);
    evidence.note(Clue::Elsewhere, across.max(down) > 0.7);
}
