//! Sets up a tab's sessions, and keeps its state in step with what they report.

use std::collections::BTreeMap;
use std::sync::Arc;

use kashsearch_report::log::{Entry, UNCAUGHT};
use kashsearch_report::notice::{LiveMessage, Notice};
use serde::Deserialize;
use url::Url;

use super::console::{Console, Message};
use super::files::HeldFile;
use super::{Health, PageTools, State, Tab, dialogs, drag, pdf};
use crate::cdp::protocol::page::SetInterceptFileChooserDialogParams;
use crate::cdp::protocol::runtime::AddBindingParams;
use crate::cdp::protocol::{
    DOWNLOAD_WILL_BEGIN_IN_TAB, EnableWebMcpParams, fetch, input, inspector, page, runtime, target,
};
use crate::cdp::{Event, Session};
use crate::downloads::DownloadId;
use crate::log::PageStart;
use crate::scripts::{BINDING, WORLD, document_scripts};
use crate::settle::{Request, Signal, Wait};
use crate::target::{Attached, Detached, auto_attach};
use crate::traffic::report_requests;
use crate::worker::Worker;

const MAX_LIVE_MESSAGES: usize = 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextCreated {
    context: ExecutionContext,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExecutionContext {
    name: String,
    origin: String,
    unique_id: Arc<str>,
    aux_data: InFrame,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextDestroyed {
    execution_context_unique_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InFrame {
    frame_id: Arc<str>,
    #[serde(default)]
    disposition: String,
    #[serde(default)]
    reason: String,
    #[serde(default)]
    navigation_type: String,
}

#[derive(Deserialize)]
struct Navigated {
    frame: NavigatedFrame,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NavigatedFrame {
    id: Arc<str>,
    loader_id: Arc<str>,
    url: String,
}

#[derive(Deserialize)]
struct BindingCalled {
    payload: String,
}

/// What the agent tells the host.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum News {
    Changed,
    Missed,
    Unclicked,
    Toast(LiveMessage),
    /// A real pointer went down.
    Pressed,
    /// A password field holds this.
    Password(String),
    Copied(BTreeMap<String, String>),
    Reading(Url),
    Files(Vec<HeldFile>),
}

impl Tab {
    /// Readies the session of the tab, or of a frame in another process, and lets it run.
    pub(super) fn set_up(self: &Arc<Self>, session: &Session) {
        let tab = Arc::downgrade(self);
        session.listen(move |session, event| {
            if let Some(tab) = tab.upgrade() {
                tab.handle(session, event);
                tab.journal.wake();
            }
        });
        session.post(&page::EnableParams::default());
        session.post(&SetInterceptFileChooserDialogParams::new(true));
        session.post(&runtime::EnableParams {});
        session.post(&report_requests());
        session.post(&EnableWebMcpParams {});
        session.post(&AddBindingParams { name: BINDING.into(), execution_context_name: Some(WORLD.into()) });
        document_scripts().iter().for_each(|script| session.post(script));
        // Worklets wait to be resumed even if they are not asked for.
        session.post(&auto_attach(&["iframe", "worker", "service_worker", "worklet"]));
        if self.journal.traffic.lock().rules.is_empty() {
            session.post(&self.hold_requests(false));
        } else {
            self.interception().iter().for_each(|command| session.post(&**command));
        }
        session.resume();
    }

    fn handle(self: &Arc<Self>, session: &Session, event: &Event<'_>) -> Option<()> {
        let state = &mut *self.state.lock();
        match event.method {
            fetch::EventRequestPaused::IDENTIFIER => match pdf::Response::of(event) {
                Some(response) => self.decide_response(state, session, response),
                None => self.decide_request(session, event)?,
            },

            page::EventJavascriptDialogOpening::IDENTIFIER => self.observe_dialog(state, event)?,
            page::EventJavascriptDialogClosed::IDENTIFIER => dialogs::observe_closing(state),
            fetch::EventAuthRequired::IDENTIFIER if self.log_in_to_proxy(state, session, event).is_some() => {}
            fetch::EventAuthRequired::IDENTIFIER => dialogs::observe_challenge(state, session, event)?,
            page::EventFileChooserOpened::IDENTIFIER => self.observe_chooser(state, session, event)?,
            input::EventDragIntercepted::IDENTIFIER => drag::observe_drag(state, event)?,
            page::EventWindowOpen::IDENTIFIER => self.observe_popup_request(state, event)?,
            DOWNLOAD_WILL_BEGIN_IN_TAB => {
                state.effects.asked_for_download = true;
                state.download = Some(event.read::<DownloadId>()?.guid);
            }
            page::EventDomContentEventFired::IDENTIFIER if session.is(&self.session) => state.observe(Signal::Parsed),
            page::EventFrameNavigated::IDENTIFIER => self.observe_commit(state, event.read::<Navigated>()?.frame),
            page::EventFrameRequestedNavigation::IDENTIFIER
            | page::EventFrameStartedNavigating::IDENTIFIER
            | page::EventFrameStartedLoading::IDENTIFIER
            | page::EventFrameStoppedLoading::IDENTIFIER
            | page::EventFrameDetached::IDENTIFIER
            | page::EventNavigatedWithinDocument::IDENTIFIER => {
                self.observe_loading(state, event.method, event.read()?)
            }
            inspector::EventTargetCrashed::IDENTIFIER if session.is(&self.session) => state.health = Health::Crashed,
            inspector::EventTargetCrashed::IDENTIFIER => observe_frame_crash(state, session),
            // Each of these takes its own events and passes over the rest.
            _ => {
                self.observe_network(state, session, None, event);
                self.observe_runtime(state, session, event);
                self.observe_page_tools(state, event);
                self.observe_target(state, session, event);
            }
        }
        Some(())
    }

    /// Follows the frames and workers that `parent` attaches us to.
    pub(super) fn observe_target(
        self: &Arc<Self>,
        state: &mut State,
        parent: &Session,
        event: &Event<'_>,
    ) -> Option<()> {
        match event.method {
            target::EventAttachedToTarget::IDENTIFIER => {
                let attached: Attached = event.read()?;
                let (child, target_info) = (parent.child(&attached.session_id), &attached.target_info);
                if let Some(worker) = Worker::new(&child, &attached) {
                    self.add_worker(state, parent, worker);
                } else if target_info.kind == "iframe" {
                    self.set_up(&child);
                    state.frames.add_session(&target_info.target_id, child);
                } else {
                    child.resume();
                }
            }
            target::EventDetachedFromTarget::IDENTIFIER => {
                state.remove_target(&parent.child(&event.read::<Detached>()?.session_id))
            }
            _ => {}
        }
        Some(())
    }

    fn observe_runtime(&self, state: &mut State, session: &Session, event: &Event<'_>) -> Option<()> {
        match event.method {
            runtime::EventExecutionContextCreated::IDENTIFIER => {
                let ContextCreated { context } = event.read()?;
                state.origins.insert(context.origin);
                if context.name == WORLD {
                    state.frames.add_world(context.aux_data.frame_id, session, context.unique_id);
                    state.has_changed = true;
                }
            }
            runtime::EventExecutionContextDestroyed::IDENTIFIER => {
                state.frames.remove_world(&event.read::<ContextDestroyed>()?.execution_context_unique_id);
            }
            runtime::EventExecutionContextsCleared::IDENTIFIER => state.frames.remove_worlds(session),
            runtime::EventExceptionThrown::IDENTIFIER | runtime::EventConsoleApiCalled::IDENTIFIER => {
                let is_caused = state.is_caused();
                let Message { level, text, .. } = state.console.observe(session, event)?;
                self.journal.log.lock().push(
                    self.number,
                    None,
                    Entry::Console { level: level.clone(), text: text.clone() },
                );
                match &**level {
                    UNCAUGHT if is_caused => self.journal.note(Notice::Uncaught(text.clone())),
                    UNCAUGHT | "error" => self.journal.count_error(),
                    _ => {}
                }
            }
            runtime::EventBindingCalled::IDENTIFIER => {
                match crate::cdp::parse(&event.read::<BindingCalled>()?.payload).ok()? {
                    News::Changed => state.has_changed = true,
                    News::Missed => state.effects.has_missed = true,
                    News::Unclicked => state.effects.lacks_click = true,
                    News::Toast(message) if state.live_messages.len() < MAX_LIVE_MESSAGES => {
                        state.live_messages.push(message)
                    }
                    News::Toast(_) => {}
                    News::Files(files) => state.held_files = Some(files),
                    // Outside an action, it is the hand of a person at the window.
                    News::Pressed if self.options.headed && !state.activity.is_acting() => self.allow_downloads(),
                    News::Pressed => {}
                    News::Password(password) => self.journal.secrets.note_found_password(&password),
                    News::Copied(content) => *self.journal.clipboard.lock() = content,
                    News::Reading(url) => state.observe_reading(&url),
                }
            }
            _ => {}
        }
        Some(())
    }

    fn observe_commit(&self, state: &mut State, frame: NavigatedFrame) {
        state.has_changed = true;
        state.network.commit(&frame.id, &frame.loader_id);
        state.frames.unsearched.insert(Arc::clone(&frame.id), Arc::clone(&frame.loader_id));
        if frame.id == self.target {
            state.health = Health::Well;
            state.console = Console::default();
            state.page_start = PageStart { mark: self.journal.log.lock().end(), request: Some(frame.loader_id) };
            state.page_tools = PageTools::default();
            (state.effects.has_loaded, state.effects.is_addressed) = (true, false);
            state.chooser = None;
            state.origins.clear();
            if frame.url != "about:blank" {
                state.has_shown_a_page = true;
                self.journal
                    .origins
                    .lock()
                    .extend(Url::parse(&frame.url).map(|url| url.origin().ascii_serialization()));
                self.journal.download_allowance.lock().observe_new_page();
            }
            state.observe(Signal::Committed);
        }
    }

    fn observe_loading(&self, state: &mut State, method: &str, frame: InFrame) {
        let stays_in_document = frame.navigation_type.to_lowercase().contains("samedocument");
        match method {
            page::EventFrameRequestedNavigation::IDENTIFIER if frame.disposition == "download" => {
                state.effects.asked_for_download = true
            }
            page::EventFrameRequestedNavigation::IDENTIFIER if frame.disposition != "currentTab" => {
                state.effects.asked_for_tab = true
            }
            _ if frame.frame_id != self.target => observe_inner_frame(state, method, &frame),
            page::EventFrameRequestedNavigation::IDENTIFIER => state.observe(Signal::NavigationAsked),
            page::EventFrameStartedNavigating::IDENTIFIER if !stays_in_document => {
                state.observe(Signal::NavigationBegan)
            }
            page::EventFrameStoppedLoading::IDENTIFIER => state.observe(Signal::Stopped),
            page::EventNavigatedWithinDocument::IDENTIFIER => {
                state.has_changed = true;
                state.observe(Signal::NavigatedInPlace);
            }
            _ => {}
        }
    }
}

fn observe_frame_crash(state: &mut State, session: &Session) {
    let acted_in = state.effects.frame.as_ref().and_then(|id| state.frames.get(id));
    state.effects.has_frame_crashed |= acted_in.is_some_and(|frame| frame.session.is(session));
    state.frames.remove_worlds(session);
    state.drop_requests_of(session);
}

/// A frame that is loading counts as one request. Only one that a person's press sent somewhere is waited for in full.
fn observe_inner_frame(state: &mut State, method: &str, InFrame { frame_id, reason, .. }: &InFrame) {
    let id = frame_id.to_string();
    match method {
        page::EventFrameRequestedNavigation::IDENTIFIER | page::EventFrameStartedLoading::IDENTIFIER
            if !state.activity.is_awaited(&id) =>
        {
            let is_pressed = reason.starts_with("formSubmission") || reason == "anchorClick";
            let wait = if is_pressed { Wait::Full } else { state.brief_wait() };
            let habit = super::network::habit(&id);
            state.observe(Signal::RequestBegan(Request { id, habit, label: "a frame is loading".into(), wait }));
        }
        page::EventFrameDetached::IDENTIFIER if reason == "swap" => {}
        page::EventFrameStoppedLoading::IDENTIFIER | page::EventFrameDetached::IDENTIFIER => {
            state.observe(Signal::RequestEnded(id))
        }
        _ => {}
    }
}
