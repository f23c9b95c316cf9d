//! What a scripted list holds already, which matters where a second click on an option would drop it.

use kashsearch_page::face::frame;
use kashsearch_page::{Checked, Node, Role};
use kashsearch_text::fold;

use crate::mentions;

/// How far above its text the box of a chip may be.
const CHIP_LEVELS: usize = 3;

/// The text by which a drop-down shows `name` by itself as a chosen value, and not as typed text.
pub fn chip<'a>(opener: Node<'a>, name: &str) -> Option<Node<'a>> {
    let is_chip = |text: &Node<'_>| {
        let is_hint = |outer: Node<'_>| mentions(outer, &["placeholder"]) || outer.role() == Role::Label;
        let is_within = text.rect().y < opener.rect().bottom() && !text.ancestors().take(CHIP_LEVELS).any(is_hint);
        text.is_visible() && is_within && text.raw_text().is_some_and(|text| lists(text, name))
    };
    opener.control().filter(|control| control.role().is_field())?;
    frame(opener).descendants().find(is_chip)
}

/// Whether a drop-down, be it a field or a button, shows `name` among its values.
pub fn shows_value(opener: Node<'_>, name: &str) -> bool {
    chip(opener, name).is_some() || lists(&opener.text(), name)
}

/// Whether the list of `opener`, which may be on an earlier page, has `option` already. `name` is what that says.
pub fn is_held(opener: Node<'_>, option: Node<'_>, name: &str) -> bool {
    // A list that has opened upwards lies where chips do.
    let is_apart = |chip: &Node<'_>| !option.subtree().any(|part| part.key() == chip.key());
    let chip = chip(opener, name).filter(is_apart);
    let takes_several = is_one_of_several(option) || chip.is_some_and(|chip| is_removable(chip, opener));
    option.checked() == Some(Checked::Yes)
        || (chip.is_some() && (takes_several || option.is_selected()))
        || (takes_several && option.is_selected() && !is_highlighted(option))
}

/// Whether its list says that it takes several.
pub fn is_one_of_several(option: Node<'_>) -> bool {
    option.ancestors().any(|list| list.attribute("aria-multiselectable") == Some("true"))
}

fn lists(text: &str, name: &str) -> bool {
    let name = fold(name);
    fold(text) == name || text.split(',').any(|value| fold(value) == name)
}

/// Whether a chip has a button or an icon of its own, as only one of several values does.
fn is_removable(chip: Node<'_>, opener: Node<'_>) -> bool {
    let own = chip.ancestors().take(CHIP_LEVELS).take_while(|outer| !outer.contains(opener));
    let own = own.take_while(|outer| !outer.subtree().any(|part| part.role().is_field())).last();
    let removes = |part: Node<'_>| part.is_control() || mentions(part, &["remove", "close", "delete"]);
    own.is_some_and(|own| own.descendants().any(removes))
}

/// Under a field that takes typing, `aria-selected` may only mark the option that Enter would take.
fn is_highlighted(option: Node<'_>) -> bool {
    let field = option.page().focused().filter(|focused| focused.takes_text());
    field.is_some_and(|field| field.related("aria-activedescendant").any(|active| active == option))
}
