//! Hands the browser's tabs, workers and downloads to the contexts that own them.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::Context;
use crate::cdp::protocol::browser::{EventDownloadProgress, EventDownloadWillBegin};
use crate::cdp::protocol::target::{DetachFromTargetParams, EventAttachedToTarget, EventDetachedFromTarget};
use crate::cdp::{Event, Session};
use crate::downloads::DownloadId;
use crate::interception::Paused;
use crate::target::{Attached, Detached, TargetInfo};
use crate::worker::Worker;

#[derive(Default)]
pub(super) struct Router {
    contexts: Mutex<Vec<Weak<Context>>>,
}

impl Router {
    pub fn add(&self, context: &Arc<Context>) {
        let mut contexts = self.contexts.lock();
        contexts.retain(|other| other.strong_count() > 0);
        contexts.push(Arc::downgrade(context));
    }

    /// The isolated context that a target is in, or else the main one.
    pub fn owner_of(&self, target: &TargetInfo) -> Option<Arc<Context>> {
        self.find(|context| context.id() == target.browser_context_id.as_deref()).or_else(|| self.main())
    }

    pub fn route(&self, browser: &Session, event: &Event<'_>) {
        match event.method {
            EventAttachedToTarget::IDENTIFIER => {
                let Some(attached) = event.read::<Attached>() else { return };
                let session = browser.child(&attached.session_id);
                match (self.owner_of(&attached.target_info), Worker::new(&session, &attached)) {
                    (Some(owner), Some(worker)) if owner.adopt_worker(Arc::clone(&worker), &attached) => {}
                    (Some(owner), None) => owner.adopt(session, &attached),
                    _ => {
                        session.resume();
                        browser.post(&DetachFromTargetParams { session_id: Some(attached.session_id.into()) });
                    }
                }
            }
            EventDetachedFromTarget::IDENTIFIER => {
                let Some(Detached { session_id }) = event.read() else { return };
                let session = browser.child(&session_id);
                session.forget();
                self.all().iter().for_each(|context| context.release(&session));
            }
            EventDownloadWillBegin::IDENTIFIER | EventDownloadProgress::IDENTIFIER => {
                let Some(DownloadId { guid }) = event.read() else { return };
                let owner = self.find(|context| context.has_download(&guid));
                if let Some(owner) = owner.or_else(|| self.main().filter(|main| !main.is_borrowed())) {
                    owner.observe_download(event);
                }
            }
            _ => {}
        }
    }

    /// Has the context whose worker made a request decide on it. A tab decides on its own.
    pub fn route_request(&self, browser: &Session, paused: &Paused) {
        match self.find(|context| context.rules_worker(&paused.frame_id)) {
            Some(owner) => owner.decide_for_worker(paused),
            None => paused.resume(browser),
        }
    }

    fn main(&self) -> Option<Arc<Context>> {
        self.find(|context| context.id().is_none())
    }

    fn find(&self, wanted: impl Fn(&Context) -> bool) -> Option<Arc<Context>> {
        self.all().into_iter().find(|context| wanted(context))
    }

    fn all(&self) -> Vec<Arc<Context>> {
        self.contexts.lock().iter().filter_map(Weak::upgrade).collect()
    }
}
