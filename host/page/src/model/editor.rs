//! Editors: fields that draw their text themselves, and often only the lines in sight.

use super::markup::{later_siblings, mentions_in_class, only};
use super::{Node, Role, TextWriter};
use crate::dom::Flags;
use crate::geometry::Rect;

/// So many lines at an editor's edge may be blank, and so draw no text.
const BLANK_LINES: i32 = 3;

/// Whether it is what a code editor would take its keys through.
pub(super) fn is_input(field: Node<'_>) -> bool {
    let is_for_code = field.attribute("wrap") == Some("off") || field.attribute("autocorrect") == Some("off");
    let is_scripted = field.role() == Role::TextBox && field.tag() == "div" && field.children().next().is_none();
    is_for_code && (field.tag() == "textarea" || (is_scripted && !field.flags().contains(Flags::EDITABLE)))
}

/// Whether it is the hidden field through which a code editor takes its keys.
pub fn is_code_editor(field: Node<'_>) -> bool {
    field.role() == Role::TextBox && field.tag() != "input" && field.pointer_target() != field
}

/// The editor that a script has put in the place of a hidden text area.
pub(super) fn replacing(field: Node<'_>) -> Option<Node<'_>> {
    let is_replaced = field.tag() == "textarea" && !field.is_visible();
    let beside = later_siblings(field).next().filter(|_| is_replaced)?;
    let is_editor =
        |part: &Node<'_>| part.is_visible() && (is_code_editor(*part) || part.flags().contains(Flags::EDITABLE));
    only(beside.subtree().filter(is_editor))
}

/// The lines of a code editor that are drawn, without their numbers.
pub(super) fn code(field: Node<'_>) -> Option<String> {
    is_code_editor(field).then(|| lines(field))
}

/// The text that an editor draws, with its lines and their indentation.
pub(super) fn lines(field: Node<'_>) -> String {
    let mut texts: Vec<_> = drawn_texts(field).collect();
    if !is_code_editor(field) {
        let mut writer = TextWriter::verbatim(field).unmarked();
        texts.into_iter().for_each(|text| _ = writer.push(text));
        return writer.finish();
    }
    // Lines are reused as they scroll by, so only their places tell their order.
    let line_of = |text: &Node<'_>| text.ancestors().find(|outer| outer.is_block()).map(Node::rect).unwrap_or_default();
    texts.retain(|text| !text.is_blank() || text.parent() != Some(field.pointer_target()));
    texts.sort_by_cached_key(|text| line_of(text).y);
    let (mut code, mut last) = (String::new(), None::<Rect>);
    for text in texts {
        let line = line_of(&text);
        if let Some(last) = last.replace(line).filter(|last| last.y != line.y) {
            let blanks = (line.y - last.bottom() + 2) / last.height.min(line.height).max(1);
            code += &"\n".repeat(1 + blanks.clamp(0, 100) as usize);
        }
        code += &text.raw_text().unwrap_or_default().replace('\u{a0}', " ");
    }
    code.trim_end().to_owned()
}

/// Whether an editor has room for lines above or below those that it has drawn, so that its value is only a part.
pub fn is_partial(field: Node<'_>) -> bool {
    let is_code = |text: &Node<'_>| text.parent().is_some_and(|it| it.flags().contains(Flags::PREFORMATTED));
    let is_editable = field.flags().contains(Flags::EDITABLE) && !field.subtree().any(|it| it.role() == Role::Image);
    if !is_code_editor(field) && !is_editable {
        return false;
    }
    let texts = || drawn_texts(field).filter(|text| !text.is_blank() && (!is_editable || is_code(text)));
    let (Some(first), Some(last)) = (texts().min_by_key(|it| it.rect().y), texts().max_by_key(|it| it.rect().y)) else {
        return false;
    };
    let (face, slack) = (field.pointer_target(), first.rect().height.min(last.rect().height) * BLANK_LINES);
    let content = first.ancestors().take_while(|outer| face.contains(*outer)).map(Node::rect);
    let content = content.fold(face.rect(), Rect::union);
    // Room that is in sight is only empty.
    let window = if is_editable { field.page().viewport() } else { face.rect() };
    let has_more_above = content.y < first.rect().y - slack && first.rect().y < window.y + slack;
    let end = last.rect().bottom() + slack;
    has_more_above || (content.bottom() > end && end > window.bottom())
}

fn drawn_texts(field: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let face = field.pointer_target();
    let is_aside = move |part: Node<'_>| {
        let is_margin = mentions_in_class(part, &["gutter", "linenumber", "line-number", "margin"]);
        is_code_editor(field) && (is_margin || matches!(part.role(), Role::ListBox | Role::Alert | Role::Status))
    };
    let is_content = move |text: &Node<'_>| {
        text.is_text() && text.is_visible() && !text.ancestors().take_while(|outer| *outer != face).any(is_aside)
    };
    face.descendants().filter(is_content)
}
