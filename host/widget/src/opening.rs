//! What a control may open when it is clicked, and the field that it hands the keyboard to.

use kashsearch_language::field;
use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::fold;

use crate::{is_new, later_siblings, leaves_page, mentions_in_class, only};

/// Whether it is for searching, so that it takes free text whatever it suggests.
pub fn is_search(node: Node<'_>) -> bool {
    let is_declared = node.attribute("role") == Some("searchbox") || node.attribute("name") == Some("q");
    let is_typed = node.input_type().is_some_and(|kind| kind == "search") && node.role() != Role::ComboBox;
    let is_named = fold(node.name()).split(' ').any(|word| matches!(word, "search" | "find"));
    is_declared || is_typed || is_named || node.lineage().any(|outer| outer.role() == Role::Search)
}

/// Whether a field is only the caret of a drop-down that draws its value itself.
pub fn looks_like_select(field: Node<'_>) -> bool {
    let is_caret = field.pointer_target() != field || field.rect().width <= 24;
    field.role() == Role::ComboBox && is_caret
}

/// Whether an element that is no select and no combo box shows a sign of having options to pick from. Without one, a
/// click on it or text in it could do anything.
pub fn may_hold_options(node: Node<'_>) -> bool {
    let is_choice = |part: Node<'_>| part.role().is_checkable() || part.role() == Role::Option;
    if node.role() == Role::Heading {
        return node.section().nodes(node.page()).any(is_choice);
    }
    if node.takes_text() {
        // An autocomplete is often a plain input, but never an editor or a password field.
        return (node.tag() == "input" && !node.is_password()) || node.attribute("aria-autocomplete").is_some();
    }
    let attributes = ["aria-haspopup", "aria-controls", "popovertarget", "data-toggle", "data-bs-toggle"];
    let is_declared = node.expanded().is_some() || attributes.iter().any(|name| node.attribute(name).is_some());
    let is_called_so =
        |part: Node<'_>| mentions_in_class(part, &["select", "drop", "combo", "picker", "chevron", "caret"]);
    let has_arrow = node.text_up_to(200).contains(['▾', '▼', '⌄', '⏷', '˅']);
    let is_shut_list = |list: Node<'_>| {
        !list.is_visible() && list.descendants().filter(|it| it.is_text() && !it.is_blank()).nth(1).is_some()
    };
    let has_shut_list = || node.children().chain(later_siblings(node).take(1)).any(is_shut_list);
    let is_trigger = node.is_control() && !node.role().is_field() && !leaves_page(node);
    let shows_sign = || has_arrow || node.subtree().take(8).chain(node.parent()).any(is_called_so) || has_shut_list();
    (node.is_control() && is_declared) || (is_trigger && shows_sign())
}

/// Whether a control that takes no typing may take `text` through something that it opens.
pub fn may_open_picker(control: Node<'_>, text: &str) -> bool {
    let is_declared = control.role() == Role::ComboBox || control.attribute("aria-haspopup").is_some();
    if control.role().is_field() {
        let reacts = control.flags().intersects(Flags::POINTER | Flags::LISTENS);
        return is_declared || reacts || is_search(control) || field::date(text).is_ok();
    }
    is_declared || opens_search(control)
}

/// Whether it is a button that stands for a search field, and not one that sends a search.
pub fn opens_search(control: Node<'_>) -> bool {
    let has_field = |outer: Node<'_>| outer.descendants().any(|part| part.takes_text() && part.is_visible());
    let sends = || {
        control
            .ancestors()
            .find(|outer| outer.tag() == "form")
            .or(control.parent())
            .is_some_and(|outer| outer.rect().height <= control.rect().height * 3 && has_field(outer))
    };
    let has_rival =
        || control.page().controls().any(|field| field.takes_text() && field.is_visible() && is_search(field));
    matches!(control.role(), Role::Button | Role::Clickable) && is_search(control) && !sends() && !has_rival()
}

/// The field that a click on `control` has brought up in `page` to be typed into in its place.
///
/// One that merely took the keyboard, as the field of a pop-up offer does, is not.
pub fn opened_field<'a>(control: Node<'_>, page: &'a Page) -> Option<Node<'a>> {
    let is_fresh = |field: &Node<'_>| field.takes_text() && !field.is_read_only() && is_new(*field, control.page());
    let focused = page.focused().filter(|focused| focused.takes_text());
    if focused.is_some_and(|focused| focused.key() == control.key()) && !control.is_read_only() {
        return None;
    }
    let field = focused.filter(is_fresh).or_else(|| only(page.controls().filter(is_fresh)))?;
    let is_akin = fold(field.name()) == fold(control.name())
        || (is_search(control) && (is_search(field) || field.role() == Role::ComboBox || !control.takes_text()))
        || (field.rect().intersects(control.rect()) && field.input_type() == control.input_type())
        || control
            .related("aria-controls")
            .any(|named| page.find(named.key()).is_some_and(|named| named.contains(field)));
    (is_akin && field.is_password() == control.is_password()).then_some(field)
}
