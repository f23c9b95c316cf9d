//! The evidence of a neighbour: whether a control is on the side of it that is said, and how near.

use kashsearch_page::{Node, Role};

use super::clue::{Clue, Evidence};
use super::scene::Scene;
use crate::intent::qualifier::{Kind, Relation};
use crate::intent::sketch::{Part, Sort};
use crate::resolve::kind::{self, Aptness};
use crate::resolve::record;

/// A neighbour that so many things answer to places nothing.
const MAX_ANCHORS: usize = 12;
/// A neighbour this many pixels away is a third as telling as one that touches.
const REACH: f32 = 120.0;
/// A control this much further off than the nearest is as good as elsewhere.
const FAR: f32 = 400.0;
/// What is further above or below a thing than this is not to its left or right.
const LINE: i32 = 40;

/// Something that the element is said to be near.
pub(super) struct Neighbour<'a> {
    pub(super) part: Part,
    relation: Relation,
    /// Whether the element is a picture, which may be a part of its neighbour: `the arrow beside Account`.
    may_be_within: bool,
    /// What it may be, each with how far the nearest control on that side is.
    anchors: Vec<(Node<'a>, f32)>,
}

impl<'a> Neighbour<'a> {
    /// Those that are on the page.
    pub(super) fn all(scene: &Scene<'_, 'a>) -> Vec<Self> {
        let mut kinds =
            scene.sketch.cues.iter().filter(|cue| cue.part == Part::Subject).filter_map(|cue| cue.look.kind());
        let is_picture = kinds.any(|kind| kind == Kind::Arrow);
        let neighbour = |(spot, &relation): (usize, &Relation)| {
            let part = Some(Part::Spot(spot)).filter(|part| scene.sketch.is_neighbour(*part))?;
            let anchors = Some(anchors(scene, part)).filter(|anchors| (1..=MAX_ANCHORS).contains(&anchors.len()))?;
            let measured = |anchor| {
                let distances = scene.controls.iter().filter_map(|control| distance(*control, relation, anchor));
                (anchor, distances.fold(f32::MAX, f32::min))
            };
            Some(Self {
                part,
                relation,
                may_be_within: is_picture && relation.is_beside(),
                anchors: anchors.into_iter().map(measured).collect(),
            })
        };
        scene.sketch.spots.iter().enumerate().filter_map(neighbour).collect()
    }

    pub(super) fn weigh(&self, node: Node<'a>, evidence: &mut Evidence) {
        let has_picture = || node.descendants().any(|part| matches!(part.tag(), "svg" | "img" | "i"));
        let within = |anchor| (self.may_be_within && node.contains(anchor) && has_picture()).then_some(0.0);
        let measured =
            |&(anchor, least)| Some((distance(node, self.relation, anchor).or_else(|| within(anchor))?, least));
        let Some((own, least)) = self.anchors.iter().filter_map(measured).min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return evidence.note(Clue::WrongSide, true);
        };
        evidence.add(Clue::Beside, (-own / REACH).exp());
        evidence.note(Clue::Nearest, own <= least + 2.0);
        evidence.add(Clue::Beyond, ((own - least) / FAR).clamp(0.0, 1.0));
    }
}

/// What a spot names, by its words or else by its kind: `the search box`, `the logo`.
fn anchors<'a>(scene: &Scene<'_, 'a>, part: Part) -> Vec<Node<'a>> {
    let whole = |text: Node<'a>| {
        let length = text.text().len().max(8);
        text.control().filter(|control| control.text_up_to(2 * length).len() < 2 * length).unwrap_or(text)
    };
    let is = |node: Node<'_>, kind| match kind {
        Kind::Box => node.role().is_field(),
        Kind::Heading => node.lineage().take(3).any(|outer| outer.role() == Role::Heading),
        kind => kind::embodies(node, kind) == Some(Aptness::Right),
    };
    let is_in_sight = |node: &Node<'_>| node.is_visible() && node.is_on_screen() && !node.is_text();
    let mut found: Vec<_> = scene.anchors(part).into_iter().map(whole).collect();
    match scene.sketch.cues.iter().filter(|cue| cue.part == part).find_map(|cue| cue.look.kind()) {
        Some(kind) if found.iter().any(|node| is(*node, kind)) => found.retain(|node| is(*node, kind)),
        // A name that is not there is not any heading or box.
        _ if scene.wording().telling().any(|word| word.part == part && word.sort >= Sort::Marked) => {}
        Some(Kind::Heading) => {
            found.extend(scene.page.headings().filter(is_in_sight).max_by_key(|it| it.rect().height))
        }
        Some(kind @ (Kind::Box | Kind::Field | Kind::Logo | Kind::Table | Kind::Dropdown)) => {
            found.extend(scene.page.nodes().filter(|node| is_in_sight(node) && is(*node, kind)));
        }
        _ => {}
    }
    if found.len() > MAX_ANCHORS {
        found.retain(|node| node.is_on_screen());
    }
    found
}

/// How far `node` is from `anchor`; none if it is not on the side that `relation` names, or is in another record.
fn distance(node: Node<'_>, relation: Relation, anchor: Node<'_>) -> Option<f32> {
    if node.contains(anchor) || anchor.contains(node) {
        // A card that is one link holds its own title.
        return (matches!(relation, Relation::Under | Relation::Below) && anchor.is_text()).then_some(0.0);
    }
    let (own, its) = (node.pointer_target().rect(), anchor.rect());
    let ((across, down), center) = (own.gap(its), own.center());
    let (is_on_side, along, aside) = match relation {
        Relation::Above => (center.y < f64::from(its.y), down, across),
        Relation::Below | Relation::Under => (center.y > f64::from(its.bottom()), down, across),
        Relation::LeftOf => (center.x < its.center().x && down < LINE, across, down),
        Relation::RightOf => (center.x > its.center().x && down < LINE, across, down),
        Relation::Before => (node.id() < anchor.id(), across.max(down), across.min(down)),
        Relation::After => (node.id() > anchor.id(), across.max(down), across.min(down)),
        _ if own.shares_line_with(its) => (true, across / 3, down),
        _ => (!record::are_apart(node, anchor), across, down),
    };
    let is_under_another = relation == Relation::Under && record::is_in_other_section(node, anchor);
    (is_on_side && !is_under_another).then_some(along as f32 + 2.0 * aside as f32)
}
