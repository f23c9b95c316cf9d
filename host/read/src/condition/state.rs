//! Judges the state of a control.

use kashsearch_language::condition::{ConditionError, State};
use kashsearch_language::target::{Kind, Target};
use kashsearch_page::refs::Label;
use kashsearch_page::{Checked, Node, Role};
use kashsearch_report::notation;
use kashsearch_resolve::Finder;

use super::value::{beside, missing};
use super::{Finding, MAX_LISTED, presence};

pub(super) fn check(target: &Target, state: State, finder: &mut Finder<'_, '_>) -> Result<Finding, ConditionError> {
    let nodes = match finder.elements(target) {
        Ok(nodes) => nodes,
        Err(stale) => return Ok(Finding::undecided(stale.to_string())),
    };
    let judged: Vec<_> = nodes.iter().filter_map(|node| Some((*node, is_in(*node, state)?))).collect();
    // For a dialog or a menu, to be open is to be visible.
    let is_overlay = || target.selectors().iter().any(|it| matches!(it.kind, Some(Kind::Dialog | Kind::Menu)));
    if judged.is_empty() && state == State::Expanded && is_overlay() {
        return presence::visible(target, finder);
    }
    let Some(first) = nodes.first() else {
        let findings = beside(target, finder)
            .into_iter()
            .map(|it| Finding { is_true: state.is_said_by(&it.text), actual: it.actual });
        return Ok(Finding::unanimous(findings.collect()).unwrap_or_else(|| missing(target, finder)));
    };
    let findings = judged.into_iter().enumerate().map(|(index, (node, holds))| {
        let label = Label::with_ref(node, (index < MAX_LISTED).then(|| finder.refs.of(node)));
        Finding::decided(holds, format!("{label} is {}", state.word(holds)))
    });
    Ok(Finding::unanimous(findings.collect()).unwrap_or_else(|| {
        let control = notation::control(*first, finder.refs);
        Finding::undecided(format!("{control} is neither {} nor {}", state.word(true), state.word(false)))
    }))
}

/// Whether `node` is in `state`. None if it cannot be, or is half in it.
pub(super) fn is_in(node: Node<'_>, state: State) -> Option<bool> {
    let is_field = node.role().is_field();
    match state {
        State::Enabled => node.is_control().then(|| !node.is_disabled()),
        State::Checked => match node.checked() {
            Some(Checked::Mixed) => None,
            Some(checked) => Some(checked == Checked::Yes),
            None => node.pressed(),
        },
        State::Selected => {
            let can_be = matches!(node.role(), Role::Option | Role::Tab) || node.attribute("aria-selected").is_some();
            can_be
                .then(|| node.is_selected() || node.is_marked() == Some(true))
                .or_else(|| is_in(node, State::Checked))
                .or(node.is_current().then_some(true))
                .or_else(|| node.is_marked())
        }
        State::Expanded => node.expanded(),
        State::Pressed => node.pressed().or_else(|| node.is_marked()),
        State::Focused => Some(node.page().focused() == Some(node)),
        State::Required => is_field.then(|| node.is_required()),
        State::Invalid => is_field.then(|| node.is_invalid()),
        State::ReadOnly => is_field.then(|| node.is_read_only() || node.is_disabled()),
        State::Filled => (node.value().is_some() || node.is_password()).then(|| node.is_filled()),
    }
}
