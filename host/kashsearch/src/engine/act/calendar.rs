//! Picking a date in the calendar that a field has opened.

use jiff::civil::Date;
use kashsearch_language::action::ClickKind;
use kashsearch_page::Node;
use kashsearch_text::escape::quote;
use kashsearch_widget::{self as widget, Calendar};

use super::perform::{MAX_SHOWN, Remark};
use crate::engine::act::Attempt;
use crate::{ActError, Result};

/// So many pages are turned however long that takes.
const SURE_TURNS: usize = 12;
/// Past this many months, typing the date is tried before turning pages.
const FAR: i32 = 3;

impl Attempt<'_> {
    pub(super) async fn has_calendar(&mut self, field: Node<'_>) -> Result<bool> {
        let page = self.session.look().await?;
        Ok(Calendar::find(&page, field.page(), &self.session.tab().await?.month_names(field.key()).await?).is_some())
    }

    pub(super) async fn pick_date(&mut self, field: Node<'_>, date: Date) -> Result<Remark> {
        let names = self.session.tab().await?.month_names(field.key()).await?;
        let mut may_type = widget::takes_typing(field);
        let (mut may_jump, mut has_typed, mut last_distance) = (2, false, i32::MAX);
        let mut turns = 0;
        loop {
            let page = self.session.look().await?;
            let Some(calendar) = Calendar::find(&page, field.page(), &names) else {
                return if has_typed {
                    self.confirm_date(field, date).await
                } else {
                    Err(self.unfit(field, "has shut its calendar"))
                };
            };
            let distance = calendar.months_to(date).abs();
            if let Some((day, is_free)) = calendar.day(date) {
                if !is_free {
                    return Err(ActError::DateBarred { target: self.label(field), date: date.to_string() }.into());
                }
                self.click(day, ClickKind::Single, None).await?;
                return self.confirm_date(field, date).await;
            }
            if let Some((heading, value)) = calendar.jumps_to(date).first().filter(|_| may_jump > 0) {
                may_jump -= 1;
                // Its list of years may stop short of the date.
                match Box::pin(self.fill_one(*heading, value)).await {
                    Ok(_) | Err(crate::Error::Resolve(_) | crate::Error::Act(_)) => continue,
                    Err(error) => return Err(error),
                }
            }
            if distance > FAR && std::mem::take(&mut may_type) {
                self.type_over(field, &date.to_string()).await?;
                has_typed = true;
                continue;
            }
            let button =
                calendar.button_towards(date).filter(|button| !button.is_disabled() && distance < last_distance);
            let Some(button) = button else {
                return Err(ActError::DateBarred { target: self.label(field), date: date.to_string() }.into());
            };
            turns += 1;
            if turns > SURE_TURNS && self.is_overdue() {
                return Err(
                    self.unfit(field, "has a calendar that is still far from that date; repeat the step to go on")
                );
            }
            last_distance = distance;
            self.click(button, ClickKind::Single, None).await?;
        }
    }

    async fn confirm_date(&mut self, field: Node<'_>, date: Date) -> Result<Remark> {
        let Some(shown) = self.read_back(field, widget::shown).await? else { return Ok(None) };
        let has_day = shown.split(|c: char| !c.is_ascii_digit()).any(|number| number.parse() == Ok(date.day()));
        match shown {
            shown if shown == date.to_string() => Ok(None),
            shown if has_day => Ok(Some(format!("it shows {}", quote(&shown, MAX_SHOWN)))),
            _ if self.has_calendar(field).await? => Ok(Some("clicked in its calendar, which is still open".into())),
            shown => Err(self.did_not_take(field, &shown)),
        }
    }
}
