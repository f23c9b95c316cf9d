//! The browser's own dialogs. An alert is accepted at once; the others block the page until they are answered.

use std::time::Instant;

use kashsearch_report::notice::{Dialog, DialogKind, Notice};
use serde::Deserialize;

use super::{State, Tab};
use crate::cdp::protocol::fetch::RequestId;
use crate::cdp::protocol::page::HandleJavaScriptDialogParams;
use crate::cdp::{Done, Event, Session};
use crate::interception::{Paused, answer_challenge};
use crate::settle::Signal;
use crate::{Error, Result};

/// A dialog that waits for an answer.
pub(super) struct Waiting {
    pub dialog: Dialog,
    /// The address of the document or the server that asks.
    address: String,
    asker: Asker,
}

enum Asker {
    /// A script, with the text that its prompt came with.
    Script { default: String },
    /// A server, whose request is held up.
    Server { session: Session, request: RequestId },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    #[serde(rename = "type")]
    kind: String,
    message: String,
    url: String,
    #[serde(default)]
    default_prompt: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Challenged {
    request_id: RequestId,
    auth_challenge: Challenge,
}

#[derive(Deserialize)]
struct Challenge {
    origin: String,
}

impl Tab {
    /// The dialog that waits for an answer.
    pub fn dialog(&self) -> Option<Dialog> {
        self.state.lock().dialog.as_ref().map(|waiting| waiting.dialog.clone())
    }

    /// The address of the document or the server that will get the open dialog's answer.
    pub fn dialog_address(&self) -> Option<String> {
        self.state.lock().dialog.as_ref().map(|waiting| waiting.address.clone())
    }

    /// Answers the open dialog, which begins an action. A prompt takes one of `answers` or else keeps its default;
    /// a server takes a name and a password.
    pub async fn answer_dialog(&self, accept: bool, answers: &[&str]) -> Result<()> {
        let Waiting { asker, .. } = {
            let mut state = self.state.lock();
            let waiting = state.dialog.take().ok_or(Error::NoDialog)?;
            state.effects.began = Instant::now();
            match waiting.asker {
                Asker::Script { .. } => state.activity.begin(Instant::now()),
                // The request that was held up is still to be waited for.
                Asker::Server { .. } => state.activity.resume(Instant::now()),
            }
            if waiting.dialog.kind == DialogKind::Leave && !accept {
                state.observe(Signal::NavigationRefused);
            }
            waiting
        };
        self.allow_downloads();
        let reply = match asker {
            Asker::Script { default } => {
                let text = answers.first().map_or(default, |answer| (*answer).into());
                self.session.call::<Done>(&HandleJavaScriptDialogParams { accept, prompt_text: Some(text) })
            }
            Asker::Server { session, request } => {
                let login = match *answers {
                    [name, password] if accept => Some((name, password)),
                    _ => None,
                };
                session.call(&answer_challenge(&request, login))
            }
        };
        reply.await.map(drop)
    }

    pub(super) fn observe_dialog(&self, state: &mut State, event: &Event<'_>) -> Option<()> {
        let Opening { kind, message, url, default_prompt } = event.read()?;
        let kind = match &*kind {
            "confirm" => DialogKind::Confirm,
            "prompt" => DialogKind::Prompt,
            "beforeunload" => DialogKind::Leave,
            _ => {
                self.session.post(&HandleJavaScriptDialogParams::new(true));
                self.journal.note(Notice::Alert(message));
                return Some(());
            }
        };
        let asker = Asker::Script { default: default_prompt };
        state.dialog = Some(Waiting { dialog: Dialog { kind, message }, address: url, asker });
        Some(())
    }
}

/// A server wants a name and a password. While another dialog is open, it gets none.
pub(super) fn observe_challenge(state: &mut State, session: &Session, event: &Event<'_>) -> Option<()> {
    let Challenged { request_id: request, auth_challenge } = event.read()?;
    if state.dialog.is_some() {
        return event.read::<Paused>().map(|paused| paused.refuse_login(session));
    }
    let dialog = Dialog { kind: DialogKind::SignIn, message: auth_challenge.origin.clone() };
    let address = auth_challenge.origin;
    state.dialog = Some(Waiting { dialog, address, asker: Asker::Server { session: session.clone(), request } });
    Some(())
}

/// A script's dialog has closed, perhaps by a person's hand.
pub(super) fn observe_closing(state: &mut State) {
    state.dialog.take_if(|waiting| matches!(waiting.asker, Asker::Script { .. }));
}
