//! The elements that a reading's label and role word allow, before its other qualifiers.

use kashsearch_page::{Node, Role, Visibility};

use super::{Found, Search};
use crate::intent::description::{Basis, COLOURS, Description};
use crate::intent::qualifier::{Kind, Link, Relation};
use crate::intent::{Purpose, Target};
use crate::resolve::fit::{self, Fitness};
use crate::resolve::kind::{self, Aptness};
use crate::resolve::lexicon::{Hit, Source};
use crate::resolve::likeness::{self, Grade};
use crate::resolve::phrase::Phrase;
use crate::resolve::vocabulary::{BINS, PICTURES, lists};
use crate::resolve::{Builtin, record};

/// How sure a match by role alone is.
const BY_ROLE: f32 = 0.8;

impl<'a> Search<'a> {
    /// The hits of a reading's label that its role word allows at `stage`.
    pub(super) fn labelled(&mut self, stage: Builtin, reading: &Description) -> Vec<Hit<'a>> {
        let is_guarded = matches!(self.purpose, Purpose::Click | Purpose::Choose | Purpose::Select);
        let mut hits = self.matching(stage, &reading.label, is_guarded);
        if stage == Builtin::Semantic && reading.kind.is_some() {
            hits.extend(self.matching(Builtin::Exact, &reading.label, false));
        }
        let wanted = Phrase::new(&reading.label);
        let judge = |hit: Hit<'a>| {
            let hit = owner(hit, &wanted, is_guarded).filter(|hit| self.admits(hit, reading, &wanted))?;
            let grade = match hit.grade {
                _ if hit.source == Source::Markup => Grade::Scattered,
                // A label that was cut out of a phrase is not quoted to the letter.
                Grade::Verbatim if reading.basis > Basis::Literal => Grade::Exact,
                grade => grade,
            };
            let hit = Hit { grade, ..hit };
            match reading.kind.map_or(Some(Aptness::Right), |kind| kind::aptness(hit.node, kind))? {
                Aptness::Right => (stage == Builtin::Exact || hit.grade > Grade::Exact).then_some(hit),
                Aptness::Loose => (stage != Builtin::Exact).then(|| loosely(hit)),
            }
        };
        hits.into_iter().filter_map(judge).collect()
    }

    /// Whether a match is close enough for what it was made on.
    fn admits(&self, hit: &Hit<'a>, reading: &Description, wanted: &Phrase) -> bool {
        if hit.source == Source::Markup {
            let is_drawn = |kind| matches!(kind, Kind::Icon | Kind::Arrow | Kind::Button | Kind::Image | Kind::Logo);
            return reading.kind.map_or(lists(PICTURES, wanted.key()), is_drawn)
                && hit.grade < Grade::Stem
                && !reading.needs_whole_label;
        } else if reading.kind.is_none() && lists(BINS, wanted.key()) {
            // Only `the trash icon` is Delete.
            return Phrase::new(hit.node.raw_text().unwrap_or(hit.node.name())).contains(wanted)
                || hit.grade <= Grade::Exact;
        } else if hit.source == Source::Hint && reading.kind.is_none() && wanted.key() == "language" {
            // `Language` alone is a label, and only `the language menu` may be one that says English.
            return false;
        } else if hit.grade > Grade::Exact && hit.node.role().is_field() && lists(PICTURES, wanted.key()) {
            return false;
        } else if hit.grade <= Grade::Synonym || hit.grade == Grade::Typo {
            return true;
        }
        let label = hit.node.raw_text().unwrap_or(hit.node.name());
        let is_coloured =
            || Phrase::new(label).words.iter().any(|word| COLOURS.split('|').any(|colour| colour == word));
        // `Confirm` is not the sentence that asks for it, least of all while its button is yet to appear.
        let is_mention = || {
            let is_pressed = matches!(self.purpose, Purpose::Click | Purpose::Choose | Purpose::Upload);
            let is_much_of_text = wanted.key().len() * 5 >= label.len() * 2 && hit.grade <= Grade::PartInOtherWords;
            let is_passable = is_much_of_text && fit::fitness(hit.node, self.purpose) == Some(Fitness::Passable);
            is_pressed && !hit.node.is_control() && reading.kind.map_or(!is_passable, Kind::is_widget)
        };
        let has_other_colour = || reading.has_lost_colour && is_coloured();
        let is_field_for_text = reading.kind == Some(Kind::Text) && hit.node.role().is_field();
        hit.source != Source::Hint
            && !is_field_for_text
            && !reading.needs_whole_label
            && !has_other_colour()
            && !is_mention()
    }

    /// The controls in the column that a label heads: `the contract number in the Cloud row`.
    pub(super) fn in_column(&mut self, reading: &Description) -> Option<Found<'a>> {
        let mut headers = self.matching(Builtin::Exact, &reading.label, false);
        headers.retain(|hit| !reading.links.is_empty() && hit.node.is_visible());
        let cells = headers.iter().flat_map(|header| record::column(header.node));
        let controls = cells.flat_map(Node::descendants).filter(|node| node.is_control() && node.is_visible());
        let hits = controls.map(|node| Hit::unlabelled(node, BY_ROLE)).collect();
        self.choose(hits, &Description { label: String::new(), ..reading.clone() }, Builtin::Spatial)
    }

    /// The field that text leads to without being its label: the box in the row of `check Grace`.
    pub(super) fn captioned(&mut self, reading: &Description) -> Option<Found<'a>> {
        use Kind::{Box, CheckBox, Dropdown, Email, Field, Phone, Radio, Slider, Switch};
        let kind = match (self.purpose, reading.kind) {
            (_, Some(kind @ (CheckBox | Radio | Switch | Field | Box | Dropdown | Slider))) => kind,
            (Purpose::Click, Some(kind @ (Phone | Email))) => kind,
            (Purpose::Check, _) => CheckBox,
            (Purpose::Fill | Purpose::Select | Purpose::Upload, _) => Field,
            _ => return None,
        };
        // A field with a label of its own is not what other text names, unless that label is the same in every row.
        let is_open = |node: Node<'_>| {
            let is_prompt = node.placeholder().as_deref() == Some(node.name());
            node.has_guessed_name() || is_prompt || (node.attribute("aria-label").is_some() && node.row().is_some())
        };
        let mut hits = self.of_kind(kind);
        hits.retain(|hit| !hit.node.role().is_field() || is_open(hit.node));
        let caption = Link { relation: Relation::In, anchor: Target::literal(&reading.label), is_scenery: false };
        let links = reading.links.iter().cloned().chain([caption]).collect();
        let implied = Description { label: String::new(), links, basis: Basis::Implied, ..reading.clone() };
        self.choose(hits, &implied, Builtin::Spatial)
    }

    /// The nodes that answer to `label` at `stage`, whatever they are.
    pub(super) fn matching(&mut self, stage: Builtin, label: &str, is_guarded: bool) -> Vec<Hit<'a>> {
        let key = (label.to_owned(), stage, is_guarded && stage == Builtin::Semantic);
        let find = || match stage {
            Builtin::Exact => self.lexicon.exact(label),
            Builtin::Fuzzy => self.lexicon.fuzzy(label),
            _ => self.lexicon.semantic(label, is_guarded),
        };
        self.matches.entry(key).or_insert_with(find).clone()
    }

    /// What a description with no label may mean. None if it went by looks, which the model does not know.
    pub(super) fn unlabelled(&mut self, reading: &Description) -> Option<Vec<Hit<'a>>> {
        let is_anchored = !reading.links.is_empty();
        let is_beside = reading.links.iter().any(|link| link.relation.is_beside());
        let mut hits = match reading.kind? {
            _ if reading.is_in_sight && reading.ordinal.is_some() && !is_anchored && reading.place.is_none() => {
                return None;
            }
            // `the right arrow` says which way it points.
            Kind::Arrow if reading.place.is_some() && !is_anchored => return None,
            // Only beside a label may an arrow be a part of that label's control.
            Kind::Arrow if !is_beside => self.of_kind(Kind::Icon),
            // The entries of a menu are no results, but they are entries.
            Kind::Item if is_anchored => {
                let in_lists = self.of_kind(Kind::Row).into_iter().filter(|hit| hit.node.tag() == "li");
                in_lists.chain(self.of_kind(Kind::Item)).collect()
            }
            kind => self.of_kind(kind),
        };
        if matches!(reading.kind, Some(Kind::Icon | Kind::Arrow)) && (!is_anchored || reading.ordinal.is_some()) {
            hits.retain(|hit| hit.node.is_control());
        }
        // Of its looks, only its shape can be checked.
        hits.retain(|hit| !reading.is_squat || hit.node.rect().is_squat());
        Some(hits)
    }

    /// Everything shown of a kind. Those that only look like it come at a lower grade.
    pub(super) fn of_kind(&mut self, kind: Kind) -> Vec<Hit<'a>> {
        let is_shown = |node: &Node<'_>| !node.is_text() && fit::visibility(*node, self.purpose) != Visibility::Hidden;
        let hit = |node| {
            let grade = if kind::embodies(node, kind)? == Aptness::Right { Grade::Synonym } else { Grade::Part };
            Some(Hit { grade, ..Hit::unlabelled(node, BY_ROLE) })
        };
        self.kinds.entry(kind).or_insert_with(|| self.page.nodes().filter(is_shown).filter_map(hit).collect()).clone()
    }
}

/// Text or a picture within a control, or the text of its label, stands for that control.
fn owner<'a>(hit: Hit<'a>, wanted: &Phrase, is_guarded: bool) -> Option<Hit<'a>> {
    let Some(control) = hit.node.control() else {
        let link = record::covering_link(hit.node);
        return Some(link.map_or(hit, |node| Hit { node, source: Source::Text, ..hit }));
    };
    if control == hit.node {
        return Some(hit);
    }
    let name = Phrase::new(control.name());
    let is_vetoed = likeness::adds_negation(wanted, &name) || (is_guarded && likeness::adds_commitment(wanted, &name));
    // A line of its own, such as a card's title, names the control; a word in bold does not.
    let mut wrappers = hit.node.lineage().take_while(|it| !it.contains(control));
    let is_line = wrappers.any(|it| it.is_block() && wanted.is_said_by(&it.text_up_to(400)));
    let is_in_label = !control.contains(hit.node) && hit.grade > Grade::Exact;
    let is_named = is_line || is_in_label || hit.node.role() == Role::Image || hit.source == Source::Name;
    (is_named && !is_vetoed && hit.node.is_visible()).then_some(Hit { node: control, source: Source::Text, ..hit })
}

/// A hit whose role word fits only loosely ranks just below its like.
fn loosely(hit: Hit<'_>) -> Hit<'_> {
    let grade = match hit.grade {
        Grade::Verbatim | Grade::Exact => Grade::Synonym,
        Grade::Synonym => Grade::Part,
        Grade::Part => Grade::PartInOtherWords,
        grade => grade,
    };
    Hit { grade, confidence: hit.confidence * 0.9, ..hit }
}
