//! Performs one action whose targets have been found, and waits for its effects.

use std::time::Duration;

use kashsearch_browser::Error as BrowserError;
use kashsearch_language::action::{Action, Emulation, Offset};
use kashsearch_language::intent::MAX_PAUSE;
use kashsearch_language::keys::Chord;
use kashsearch_page::dom::Key;
use kashsearch_page::geometry::Point;
use kashsearch_page::refs::Label;
use kashsearch_page::{Node, Page};
use kashsearch_report::notice::{Dialog, DialogKind};
use kashsearch_text::escape::{escape, quote};
use kashsearch_text::values::{Text, Values, mask};
use kashsearch_text::{clip, list};

use super::drag::Destination;
use super::unread;
use crate::engine::act::Attempt;
use crate::{ActError, Done, Error, Result, config};

/// How long `wait for` waits.
const WAIT_LIMIT: Duration = Duration::from_secs(10);

/// How much of a value a reply shows.
pub(super) const MAX_SHOWN: usize = 80;
const MAX_KEYS_SHOWN: usize = 3;

/// What is worth saying of a step that went through.
pub(super) type Remark = Option<String>;

/// An option is read with masks, to be compared with the model. Typing it takes the secrets that it names.
fn unmasked(option: &Text, secrets: &Values) -> String {
    let named = option.names().filter_map(|name| Some((mask(name), secrets.get(name)?)));
    named.fold(option.value().into(), |text, (mask, secret)| text.replace(&mask, secret))
}

fn focused_field(page: &Page) -> Option<Node<'_>> {
    page.focused().filter(|node| node.role().is_field())
}

fn point(Offset { x, y }: Offset) -> Point {
    Point { x, y }
}

impl Attempt<'_> {
    /// Performs `action` on `page`, which must be the latest.
    pub(super) async fn perform(&mut self, page: &Page, action: &Action<Key>) -> Result<Done> {
        let mut action = action.try_map(|key, _| page.find(*key).ok_or(BrowserError::DocumentGone))?;
        let focused = focused_field(page);
        if let Action::Fill { target: target @ None, .. }
        | Action::Highlight { target: target @ None, .. }
        | Action::Replace { target: target @ None, .. } = &mut action
        {
            *target = focused;
        }
        let mut nodes: Vec<_> = action.targets().into_iter().map(|(node, _)| *node).collect();
        nodes.extend(focused.filter(|_| matches!(action, Action::Type { .. })));
        let targets = nodes.iter().map(|node| self.label(*node)).collect();
        self.session.admit_confined_step(page, &action).await?;
        self.session.admit_secrets_in_step(page, &action).await?;
        for text in action.texts_mut() {
            self.session.codes.renew(text).await?;
        }
        let remark = Box::pin(self.dispatch(page, &action)).await?;
        if let Some(node) = nodes.first() {
            match self.session.look_unless_blocked().await {
                Ok(after) => after.into_iter().for_each(|after| self.session.refs.acted_on(*node, &after)),
                // The action has been delivered, whatever has become of the page.
                Err(error) => self.session.notices.push(unread(&error)),
            }
        }
        let object = self.object_of(&action).await;
        Ok(Done { verb: action.verb(), object, targets, remarks: remark.into_iter().collect(), effect: self.effect })
    }

    /// The options that `action` chose, or the address that it led to.
    async fn object_of(&mut self, action: &Action<Node<'_>>) -> Option<String> {
        let object = match action {
            Action::Select { .. } => self.chosen.join(" and "),
            Action::GoTo { .. } => self.session.look().await.ok()?.url().into(),
            _ => return None,
        };
        (!object.is_empty()).then(|| escape(&clip(&object, MAX_SHOWN)))
    }

    async fn dispatch(&mut self, page: &Page, action: &Action<Node<'_>>) -> Result<Remark> {
        match action {
            Action::Click { target, kind, at } => return self.activate(*target, *kind, at.map(point)).await,
            Action::Fill { target, text } => return self.fill(target.ok_or(ActError::NoFocus)?, text.value()).await,
            Action::Type { text } => {
                return self.type_at_caret(focused_field(page).ok_or(ActError::NoFocus)?, text.value()).await;
            }
            Action::Highlight { target, text } => self.highlight(page, *target, text.value()).await?,
            Action::Replace { target, texts: [old, new] } => {
                return self.replace(target.ok_or(ActError::NoFocus)?, old.value(), new.value()).await;
            }
            Action::Select { target, options } => {
                let secrets = self.session.values(&[])?;
                let options: Vec<_> = options.iter().map(|option| unmasked(option, &secrets)).collect();
                return self.select(*target, &options.iter().map(String::as_str).collect::<Vec<_>>()).await;
            }
            Action::Choose { target } => return self.choose(*target).await,
            Action::Check { target, on } => return self.check(*target, *on).await,
            Action::Scroll { motion, within } => return self.scroll(page, *within, *motion).await,
            Action::Hover { target } => self.hover(*target).await?,
            Action::Press { chords, target } => {
                self.press(page, *target, chords).await?;
                return Ok(Some(list(chords.iter().map(Chord::to_string), MAX_KEYS_SHOWN, "key")));
            }
            Action::ScrollTo { target } => self.scroll_to(*target).await?,
            Action::Dialog { accept, answers } => self.answer_dialog(*accept, answers).await?,
            Action::WaitFor { condition } => {
                self.session.await_condition(&self.session.condition(condition)?, WAIT_LIMIT).await?
            }
            Action::Assert { condition } => self.assert(condition).await?,
            Action::Wait { seconds } => {
                tokio::time::sleep(Duration::from_secs_f64(seconds.clamp(0.0, MAX_PAUSE))).await
            }
            Action::GoTo { url, new_tab } => self.session.go_to(url.value(), *new_tab).await?,
            Action::Reload => self.session.reload().await?,
            Action::Back => self.session.go_back().await?,
            Action::Forward => self.session.go_forward().await?,
            Action::Resize { width, height } => self.resize(*width, *height).await?,
            Action::CloseTab { number } => self.session.close_tab(*number).await?,
            Action::DragTo { target, to, at: None } => return self.drag(*target, Destination::Onto(*to)).await,
            Action::DragTo { target, to, at: Some(at) } => {
                return self.drag(*target, Destination::At(*to, point(*at))).await;
            }
            Action::DragBy { target, by } => return self.drag(*target, Destination::By(point(*by))).await,
            Action::Upload { paths, target } => return self.upload(page, paths, *target).await,
            Action::Emulate { what } => return self.emulate(*what).await,
        }
        Ok(None)
    }

    async fn assert(&mut self, condition: &Text) -> Result<()> {
        let (condition, page) = (self.session.condition(condition)?, self.session.look().await?);
        let verdict = self.session.judge(&page, &condition).await?;
        if verdict.holds { Ok(()) } else { Err(ActError::Untrue(verdict.actual).into()) }
    }

    async fn answer_dialog(&mut self, accept: bool, answers: &[Text]) -> Result<()> {
        let tab = self.session.tab().await?;
        let is_sign_in = |dialog: Dialog| dialog.kind == DialogKind::SignIn;
        let signs_in = accept && tab.dialog().is_some_and(is_sign_in);
        self.session.record_sign_in(signs_in);
        // Whether `and` parts two answers or belongs to one depends on what the dialog asks for.
        let whole = answers.iter().map(Text::value).collect::<Vec<_>>().join(" and ");
        let answers = match answers {
            [name, password] if signs_in => vec![name.value(), password.value()],
            _ if signs_in => <[_; 2]>::from(whole.split_once(" and ").ok_or(ActError::NoCredentials)?).into(),
            [] => Vec::new(),
            _ => vec![&*whole],
        };
        if let ([_, password], Some(page)) = (&answers[..], &self.session.latest) {
            self.session.secrets.note_password(password, page);
        }
        tab.answer_dialog(accept, &answers).await?;
        self.settle(&tab).await?;
        if signs_in && tab.dialog().is_some_and(is_sign_in) {
            return Err(ActError::WrongCredentials.into());
        }
        Ok(())
    }

    async fn emulate(&mut self, what: Emulation) -> Result<Remark> {
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        let size = tab.emulate(what, self.session.config.viewport.unwrap_or_default()).await?;
        self.settle(&tab).await?;
        Ok(size.map(|size| format!("{size}; the server sees it after a reload")))
    }

    async fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let viewport = config::viewport(width, height).map_err(Error::Arguments)?;
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        tab.resize(viewport).await?;
        self.settle(&tab).await
    }

    /// How replies name `node`.
    pub(super) fn label(&mut self, node: Node<'_>) -> Label {
        if node.is_control() {
            Label::of(node, &mut self.session.refs)
        } else {
            Label::with_ref(node, self.session.refs.known(node.key()))
        }
    }

    pub(super) fn unfit(&mut self, node: Node<'_>, lacks: &'static str) -> Error {
        ActError::Unfit { target: self.label(node), lacks }.into()
    }

    pub(super) fn did_not_take(&mut self, node: Node<'_>, actual: &str) -> Error {
        let actual = if actual.is_empty() { "empty".into() } else { quote(actual, MAX_SHOWN) };
        ActError::DidNotTake { target: self.label(node), actual }.into()
    }

    pub(super) fn require_enabled(&mut self, node: Node<'_>) -> Result<()> {
        let disabled = [Some(node), node.control()].into_iter().flatten().find(|node| node.is_disabled());
        disabled.map_or(Ok(()), |node| Err(ActError::Disabled(self.label(node)).into()))
    }

    /// What `read` finds of `node` now, or of its successor after a re-render.
    /// None if the action took it away or opened a dialog, so that there is nothing to read.
    pub(super) async fn read_back<T>(&mut self, node: Node<'_>, read: impl FnOnce(Node<'_>) -> T) -> Result<Option<T>> {
        let id = self.session.refs.known(node.key());
        let Some(page) = self.session.look_unless_blocked().await? else { return Ok(None) };
        Ok(page.find(node.key()).or_else(|| self.session.refs.lookup(&page, id?).ok()).map(read))
    }
}
