//! Giving a field a value, by the means that its kind calls for.

use kashsearch_language::field::{self, FieldError, input_value};
use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Role};
use kashsearch_text::fold;
use kashsearch_widget::{self as widget, Segment};

use super::perform::Remark;
use crate::engine::act::Attempt;
use crate::{ActError, Error, Result};

impl Attempt<'_> {
    pub(super) async fn fill(&mut self, field: Node<'_>, text: &str) -> Result<Remark> {
        self.require_enabled(field)?;
        self.session.secrets.note_typing(field, text);
        if let Some(boxes) = widget::split(field, text) {
            self.session.secrets.note_typing_in_pieces(boxes.iter().map(|(part, _)| part.key()), text);
            return self.fill_boxes(field, &boxes).await;
        }
        match widget::segments(field, text) {
            Some(segments) => {
                let segments = segments.map_err(|cause| self.bad_value(field, cause))?;
                self.require_uncovered(field).await?;
                self.fill_segments(&segments).await
            }
            None => self.fill_one(field, text).await,
        }
    }

    pub(super) async fn fill_one(&mut self, field: Node<'_>, text: &str) -> Result<Remark> {
        let kind = field.input_type().unwrap_or_default();
        let value = input_value(&kind, text).map_err(|cause| self.bad_value(field, cause))?;
        let is_editable = field.takes_text()
            && (field.element().is_some_and(|it| it.value.is_some()) || field.flags().contains(Flags::EDITABLE));
        match field.role() {
            role if role.is_checkable() => match &*fold(text) {
                "on" | "true" | "yes" | "checked" | "1" => self.check(field, true).await,
                "off" | "false" | "no" | "unchecked" | "0" | "" => self.check(field, false).await,
                _ => Err(self.unfit(field, "takes no text; check or uncheck it")),
            },
            Role::File => Err(self.unfit(field, "takes files; use: upload PATH")),
            _ if field.is_read_only() && !widget::may_open_picker(field, text) => {
                Err(ActError::ReadOnly(self.label(field)).into())
            }
            _ if widget::WHOLE_VALUE_TYPES.contains(&&*kind) && !field.is_read_only() => {
                self.set_at_once(field, &value).await
            }
            _ if field.role() == Role::Slider || (field.attribute("role") == Some("spinbutton") && !is_editable) => {
                let wanted = field::number(text).map_err(|cause| self.bad_value(field, cause))?;
                self.step_to(field, wanted).await
            }
            Role::Select | Role::ListBox | Role::Group => self.select(field, &[text]).await,
            _ if widget::takes_typing(field) => self.enter(field, &value).await,
            _ if field.role().is_field() || widget::may_open_picker(field, text) => {
                self.fill_through(field, text).await
            }
            _ => Err(self.unfit(field, "takes no text")),
        }
    }

    async fn set_at_once(&mut self, field: Node<'_>, value: &str) -> Result<Remark> {
        self.require_uncovered(field).await?;
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        if !tab.set_value(field.key(), value).await? {
            return Err(ActError::Gone(self.label(field)).into());
        }
        self.settle(&tab).await?;
        let reading = self.read_value(field, value).await?;
        self.conclude(field, reading)
    }

    /// Types a code into its boxes, which hand the keyboard on as they fill.
    async fn fill_boxes(&mut self, field: Node<'_>, boxes: &[(Node<'_>, String)]) -> Result<Remark> {
        self.require_uncovered(field).await?;
        for (part, text) in boxes {
            self.type_keys_over(*part, text).await?;
        }
        // A page that has taken the code may have left, or emptied all the boxes to say that it is wrong.
        let tab = self.session.tab().await?;
        let mut wrong = 0;
        for (part, text) in boxes {
            if let Some(key) = self.read_back(*part, |now| now.key()).await? {
                wrong += usize::from(!tab.holds(key, text).await?);
            }
        }
        match wrong {
            0 => Ok(None),
            _ => Err(ActError::DidNotTake {
                target: self.label(field),
                actual: format!("wrong or empty in {wrong} of its {} boxes", boxes.len()),
            }
            .into()),
        }
    }

    async fn fill_segments(&mut self, segments: &[Segment<'_>]) -> Result<Remark> {
        for (part, unit, text) in segments {
            if part.role() == Role::Select {
                let option = widget::option_of_unit(*part, *unit, text).map_or(&**text, Node::name);
                self.select(*part, &[option]).await?;
            } else {
                self.type_keys_over(*part, text).await?;
            }
        }
        for (part, unit, text) in segments.iter().filter(|(part, ..)| part.role() != Role::Select) {
            let actual = self.read_back(*part, |now| widget::unit_mismatch(now, *unit, text)).await?;
            if let Some(actual) = actual.flatten() {
                return Err(self.did_not_take(*part, &actual));
            }
        }
        Ok(None)
    }

    fn bad_value(&mut self, field: Node<'_>, cause: FieldError) -> Error {
        ActError::BadValue { target: self.label(field), cause }.into()
    }
}
