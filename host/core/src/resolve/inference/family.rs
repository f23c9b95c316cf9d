//! Where a control stands among its like: first, last, leftmost, in the middle.

use kashsearch_page::{Node, Role};

use super::scene::Scene;
use crate::intent::qualifier::{Kind, Place, Side};
use crate::resolve::place;

/// A list of more controls is not counted through.
const MAX_FAMILY: usize = 400;
/// How many of the boxes around a control are searched for its like.
const MAX_HOLDERS: usize = 6;

/// A control and those that it may be counted among.
pub(super) struct Family<'a> {
    node: Node<'a>,
    /// Each in document order: the nearest that are built like it, in its column, of its label, or fields as it is.
    circles: Vec<Vec<Node<'a>>>,
}

impl<'a> Family<'a> {
    pub(super) fn of(node: Node<'a>, scene: &Scene<'_, 'a>) -> Self {
        // `the last link in the list` counts within one list.
        let is_in_list = scene.sketch.cues.iter().any(|cue| cue.is_of_holder && cue.look.kind() == Some(Kind::List));
        let list = node.ancestors().find(|outer| is_in_list && outer.role() == Role::List);
        let holders = node.ancestors().take_while(|outer| list.is_none_or(|list| list.contains(*outer)));
        let held = holders.map(|outer| scene.controls_in(outer));
        let crowds = held.take_while(|controls| controls.len() <= MAX_FAMILY).filter(|controls| controls.len() > 1);
        let kinships: [&dyn Fn(Node<'a>) -> bool; 4] = [
            &|other| are_peers(node, other),
            &|other| other.rect().x == node.rect().x && are_peers(node, other),
            &|other| other.name() == node.name(),
            &|other| other.role().is_field() && node.role().is_field(),
        ];
        let circle = |is_kin: &dyn Fn(Node<'a>) -> bool| {
            let kin = |controls: &[Node<'a>]| Vec::from_iter(controls.iter().copied().filter(|other| is_kin(*other)));
            crowds.clone().take(MAX_HOLDERS).map(kin).find(|kin| kin.len() > 1)
        };
        Self { node, circles: kinships.into_iter().filter_map(circle).collect() }
    }

    pub(super) fn has(&self, count: usize) -> bool {
        self.circles.iter().any(|circle| circle.len() == count)
    }

    pub(super) fn is_middle(&self) -> bool {
        self.circles.iter().any(|circle| circle.len() % 2 == 1 && circle[circle.len() / 2] == self.node)
    }

    /// Whether none of its like on screen is as far towards `place`.
    pub(super) fn is_outermost(&self, place: Place) -> bool {
        let along = |side, at: i32| match side {
            Some(Side::Start) => -at,
            Some(Side::End) => at,
            _ => 0,
        };
        let reach = |node: Node<'_>| along(place.across, node.rect().x) + along(place.down, node.rect().y);
        let is_passed = |it: &Node<'_>| *it == self.node || !it.is_on_screen() || reach(*it) < reach(self.node);
        self.circles.iter().any(|circle| circle.iter().all(is_passed))
    }

    /// Whether it is the one that an ordinal counts to, among those that `is_counted` accepts.
    pub(super) fn is_nth(&self, ordinal: i32, is_counted: fn(Node<'a>) -> bool) -> bool {
        let nth = |circle: &Vec<Node<'a>>| place::nth(circle.iter().copied().filter(|node| is_counted(*node)), ordinal);
        self.circles.iter().any(|circle| nth(circle) == Some(self.node))
    }
}

/// Whether the two are built alike, as the links of one menu are.
pub(super) fn are_peers(a: Node<'_>, b: Node<'_>) -> bool {
    let parting = a.lineage().zip(b.lineage()).find(|(a, b)| a == b || a.tag() != b.tag());
    parting.is_some_and(|(a, b)| a == b)
}
