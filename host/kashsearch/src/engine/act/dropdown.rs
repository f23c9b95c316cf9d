//! Picking from a scripted list: opening it, finding the option by typing or scrolling, and reading the choice back.
//!
//! Invariant: an option that fits only loosely is taken only once the list has been searched for one that fits exactly.

mod search;

use std::sync::Arc;

use kashsearch_language::action::ClickKind;
use kashsearch_page::dom::Key;
use kashsearch_page::{Checked, Node, Page, Role};
use kashsearch_resolve::{self as resolve, ResolveError};
use kashsearch_text::escape::quote;
use kashsearch_text::fold;
use kashsearch_widget::{self as widget, Dropdown};

use super::keys::WidgetKey;
use super::perform::{MAX_SHOWN, Remark};
use super::substitute::is_other_option;
use crate::engine::act::Attempt;
use crate::{ActError, Error, Result};

/// A drop-down, followed from one capture to the next.
struct Opened<'a> {
    /// What opens it, as it was first found.
    opener: Node<'a>,
    /// The page before the latest click on it, if that is not the one that it was found on.
    closed: Option<Arc<Page>>,
    page: Arc<Page>,
    /// The opener's key in `page`, which a re-render may have changed.
    key: Key,
}

impl Opened<'_> {
    fn dropdown(&self) -> Dropdown<'_> {
        let closed = self.closed.as_deref().unwrap_or(self.opener.page());
        Dropdown { opener: self.page.find(self.key).unwrap_or(self.page.root()), closed }
    }

    fn is_open(&self) -> bool {
        self.page.find(self.key).is_some() && !self.dropdown().options().is_empty()
    }
}

/// An option of the latest page.
struct Pick {
    key: Key,
    name: String,
    /// How it was found, if not exactly.
    note: Option<String>,
    /// Whether it says something else than was asked for.
    is_other: bool,
    /// Whether the list had it already, so that it was not clicked.
    was_held: bool,
}

fn pick(options: &[Node<'_>], wanted: &str) -> Result<Pick, ResolveError> {
    let found = resolve::option(options, wanted)?;
    let name = if found.node.name().is_empty() { found.node.text() } else { found.node.name().into() };
    let is_other = is_other_option(&found, wanted);
    Ok(Pick { key: found.node.key(), name, note: found.note(), is_other, was_held: false })
}

/// Says which of `picks` the list had already.
fn held_remark(picks: &[Pick]) -> Remark {
    let held: Vec<_> = picks.iter().filter(|pick| pick.was_held).map(|pick| quote(&pick.name, MAX_SHOWN)).collect();
    match held.len() {
        0 => None,
        all if all == picks.len() => Some("already so".into()),
        _ => Some(format!("it had {} already", held.join(" and "))),
    }
}

fn has_words(text: &str, words: &str) -> bool {
    format!(" {} ", fold(text)).contains(&format!(" {} ", fold(words)))
}

impl Attempt<'_> {
    /// Picks each of `wanted` from the list that `opener` opens. `list` is what holds the value.
    pub(super) async fn select_scripted(
        &mut self,
        list: Node<'_>,
        opener: Node<'_>,
        wanted: &[&str],
    ) -> Result<Remark> {
        let page = self.session.look().await?;
        let mut opened = Opened { opener, closed: None, page, key: opener.key() };
        let picks = match self.pick_all(&mut opened, wanted).await {
            Err(error @ (Error::Resolve(_) | Error::Act(ActError::Disabled(_) | ActError::NoSuggestion { .. }))) => {
                self.shut(&mut opened).await?;
                return Err(error);
            }
            picks => picks?,
        };
        self.chosen = picks.iter().map(|pick| pick.name.clone()).collect();
        if self.session.look_unless_blocked().await?.is_none() {
            return Ok(None);
        }
        self.follow(&mut opened).await?;
        let is_marked = |pick: &Pick| opened.page.find(pick.key).is_some_and(is_chosen);
        let unmarked: Vec<_> = picks.iter().filter(|pick| !is_marked(pick)).collect();
        if !opened.dropdown().awaits_confirmation() {
            self.shut(&mut opened).await?;
        }
        let mut remarks: Vec<_> = picks.iter().filter_map(|pick| pick.note.clone()).collect();
        for pick in unmarked {
            remarks.extend(self.confirm_pick(list, &opened, pick).await?);
        }
        let remarks: Vec<_> = remarks.into_iter().take(1).chain(held_remark(&picks)).collect();
        Ok((!remarks.is_empty()).then(|| remarks.join("; ")))
    }

    async fn pick_all(&mut self, opened: &mut Opened<'_>, wanted: &[&str]) -> Result<Vec<Pick>> {
        // No option is clicked until the later ones are known to be there, so that a failure changes nothing.
        for name in wanted.iter().skip(1) {
            self.find_option(opened, name).await?;
        }
        let mut picks = Vec::new();
        for name in wanted {
            let pick = self.find_option(opened, name).await?;
            if pick.is_other {
                self.admit_option(name, &pick.name)?;
            }
            if !pick.was_held {
                let page = Arc::clone(&opened.page);
                let option = page.find(pick.key).ok_or_else(|| ActError::Gone(self.label(opened.opener)))?;
                self.click(option, ClickKind::Single, None).await?;
            }
            picks.push(pick);
        }
        Ok(picks)
    }

    /// Opens the list, and searches it for an option that can be picked or is held already.
    async fn find_option(&mut self, opened: &mut Opened<'_>, wanted: &str) -> Result<Pick> {
        // The model has a mask in place of a secret, and the page needs the secret itself.
        let name = &*self.session.secrets.redact(wanted);
        let messages = self.session.live_messages.len();
        self.open_list(opened, name).await?;
        let found = pick(&opened.dropdown().options(), name);
        let is_partial =
            widget::option_scroller(&opened.dropdown().options()).is_some_and(|(_, is_partial)| is_partial);
        let mut pick = match found {
            Ok(pick) if pick.note.is_none() => Ok(pick),
            // A list that takes several leaves out those that it has.
            _ if widget::chip(opened.opener, name).is_some() => {
                return Ok(Pick { key: opened.key, name: name.into(), note: None, is_other: false, was_held: true });
            }
            found => self.search_by_typing(opened, wanted, found).await,
        };
        // What the list said while it was being searched is no news.
        self.session.live_messages.truncate(messages);
        if let (Err(Error::Resolve(ResolveError::NoOption { options, .. })), true) = (&mut pick, is_partial) {
            options.push_str(" | …");
        }
        let pick = pick?;
        let page = Arc::clone(&opened.page);
        let option = page.find(pick.key).ok_or_else(|| ActError::Gone(self.label(opened.opener)))?;
        // In a list that takes several, a click on a chosen option would drop it.
        let was_held = widget::is_held(opened.opener, option, &pick.name);
        if !was_held {
            self.require_enabled(option)?;
        }
        Ok(Pick { was_held, ..pick })
    }

    async fn follow(&mut self, opened: &mut Opened<'_>) -> Result<()> {
        opened.key = self.read_back(opened.opener, |now| now.key()).await?.unwrap_or(opened.key);
        opened.page = self.session.look().await?;
        Ok(())
    }

    async fn open_list(&mut self, opened: &mut Opened<'_>, name: &str) -> Result<()> {
        self.follow(opened).await?;
        let says_closed = opened.dropdown().opener.expanded() == Some(false);
        if opened.is_open() && !says_closed {
            return Ok(());
        }
        let is_usable = |opened: &Opened<'_>| opened.is_open() || opened.dropdown().filter().is_some();
        // The first click shuts a list that was open without a sign of it.
        for _ in 0..2 {
            let closed = Arc::clone(opened.closed.insert(Arc::clone(&opened.page)));
            let opener = closed.find(opened.key).ok_or_else(|| ActError::Gone(self.label(opened.opener)))?;
            self.click(opener, ClickKind::Single, None).await?;
            self.follow(opened).await?;
            if is_usable(opened) {
                return Ok(());
            }
            if !opened.dropdown().was_open(|entries| pick(entries, name).is_ok()) {
                break;
            }
        }
        if opened.opener.role() == Role::ComboBox {
            self.press_key(WidgetKey::ArrowDown, 1).await?;
            self.follow(opened).await?;
        }
        if is_usable(opened) { Ok(()) } else { Err(self.unfit(opened.opener, "opened no list of options")) }
    }

    /// Shuts a list that has stayed open, as it would cover what comes next.
    async fn shut(&mut self, opened: &mut Opened<'_>) -> Result<()> {
        self.follow(opened).await?;
        let dropdown = opened.dropdown();
        let is_over_page = || dropdown.options().first().is_some_and(|option| widget::is_floating(*option));
        if !opened.is_open() || !(dropdown.is_expanded() || (dropdown.opener.expanded().is_none() && is_over_page())) {
            return Ok(());
        }
        if !opened.opener.page().dialogs().any(|dialog| dialog.contains(opened.opener)) {
            self.press_key(WidgetKey::Escape, 1).await?;
            return self.follow(opened).await;
        }
        // Escape might shut the dialog too.
        match self.click(dropdown.opener, ClickKind::Single, None).await {
            Err(Error::Act(ActError::Covered { .. })) => self.press_key(WidgetKey::Escape, 1).await?,
            clicked => clicked?,
        }
        self.follow(opened).await?;
        if opened.is_open() && opened.dropdown().is_expanded() {
            self.leave(opened).await?;
        }
        Ok(())
    }

    /// Takes the keyboard from a drop-down. Tab would too, but some lists take it for a choice.
    async fn leave(&mut self, opened: &mut Opened<'_>) -> Result<()> {
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        tab.blur(opened.key).await?;
        self.settle(&tab).await?;
        self.follow(opened).await
    }

    /// Whether the page shows the choice: in the list's value, or anywhere that it was not before.
    async fn confirm_pick(&mut self, list: Node<'_>, opened: &Opened<'_>, pick: &Pick) -> Result<Remark> {
        let Some(opener) = opened.page.find(opened.key).filter(|opener| opener.is_visible()) else { return Ok(None) };
        let (before, now) = (widget::shown(opened.opener), widget::shown(opener));
        let held = self.read_back(list, |list| list.value().map(String::from)).await?.flatten().unwrap_or_default();
        let mentions = |page: &Page| fold(&page.root().text()).matches(&fold(&pick.name)).count();
        if has_words(&now, &pick.name) || has_words(&held, &pick.name) {
            Ok(None)
        } else if !pick.was_held && widget::shows_value(opened.opener, &pick.name) {
            // The click dropped it.
            Err(self.did_not_take(list, &now))
        } else if now != before && !now.is_empty() {
            Ok(Some(format!("it shows {}", quote(&now, MAX_SHOWN))))
        } else if !list.role().is_field()
            || mentions(&opened.page) > mentions(list.page())
            || opened.page.url() != list.page().url()
        {
            Ok(None)
        } else {
            Err(self.did_not_take(list, &now))
        }
    }
}

fn is_chosen(option: Node<'_>) -> bool {
    option.is_visible() && (option.is_selected() || option.checked() == Some(Checked::Yes))
}
