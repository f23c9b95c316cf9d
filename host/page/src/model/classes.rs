//! The state that only a control's classes hold, such as `on`, `is-active` or `tab--selected`.

use super::markup::first_class;
use super::{Node, Role};

/// The words for something that is switched on or chosen.
const CHOSEN: [&str; 6] = ["active", "selected", "current", "checked", "pressed", "on"];
/// After these, such a word says the opposite, or says it of something else.
const DENIALS: [&str; 6] = ["not", "no", "non", "un", "has", "in"];

/// Whether one of its classes, or its `data-state`, says that it is switched on or chosen.
pub(super) fn say_chosen(node: Node<'_>) -> bool {
    let classes = node.attribute("class").unwrap_or_default().split_whitespace();
    classes.chain(node.attribute("data-state")).any(is_chosen_class)
}

fn is_chosen_class(class: &str) -> bool {
    // A utility class such as `active:bg-red` says how a state would look.
    if class.contains([':', '[']) {
        return false;
    }
    let class = class.to_ascii_lowercase();
    let says_so = |name: &str| {
        CHOSEN.iter().any(|word| {
            let Some(stem) = name.strip_suffix(word) else { return false };
            let last = stem.trim_end_matches(['-', '_']).rsplit(['-', '_']).next().unwrap_or_default();
            // `add-on` is a noun.
            let is_state = *word != "on" || stem.ends_with("--") || matches!(last, "is" | "switch" | "toggle");
            matches!(stem, "" | "is") || (stem.ends_with(['-', '_']) && is_state && !DENIALS.contains(&last))
        })
    };
    // A build tool may have put a hash after the name.
    says_so(&class)
        || class.rsplit_once("__").is_some_and(|(name, hash)| hash.contains(char::is_numeric) && says_so(name))
}

impl Node<'_> {
    /// Whether its classes mark it as the chosen one among its fellows. None if they mark none of them.
    pub fn is_marked(self) -> Option<bool> {
        // In an open list, these words are as often for the option that Enter would take.
        let is_plain = self.is_control() && !self.role().is_field() && self.role() != Role::Option;
        let declared = ["aria-selected", "aria-pressed", "aria-current", "aria-expanded"];
        if !is_plain || declared.iter().any(|name| self.attribute(name).is_some()) {
            return None;
        }
        if self.has_mark() {
            return Some(true);
        }
        let slot = self.slot();
        let mut fellows = slot.parent()?.children().take(200).filter(|it| first_class(*it) == first_class(slot));
        fellows.any(say_chosen).then_some(false)
    }

    /// Whether its classes, or those of the list item that it is all of, say that it is chosen.
    fn has_mark(self) -> bool {
        say_chosen(self) || say_chosen(self.slot())
    }

    fn slot(self) -> Self {
        let is_own = |item: &Self| item.tag() == "li" && item.children().find(|it| !it.is_blank()) == Some(self);
        self.parent().filter(is_own).unwrap_or(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_is_the_last_word_of_a_class() {
        let chosen = ["on", "active", "is-on", "isActive", "tab--selected", "Mui-checked", "Tab_active__1x9z"];
        assert_eq!(chosen.map(is_chosen_class), [true; 7]);
        let other = ["inactive", "not-selected", "add-on", "button", "active-users", "active:bg-red", "has-current"];
        assert_eq!(other.map(is_chosen_class), [false; 7]);
    }
}
