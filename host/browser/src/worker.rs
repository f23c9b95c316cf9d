//! A dedicated, shared or service worker. Its requests are reported on a session of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::future::OptionFuture;
use url::Url;

use crate::Error;
use crate::cdp::protocol::inspector::{EventTargetCrashed, EventTargetReloadedAfterCrash, EventWorkerScriptLoaded};
use crate::cdp::protocol::ping;
use crate::cdp::protocol::runtime::EvaluateParams;
use crate::cdp::{Done, Event, Session};
use crate::interception::{NO_ADDRESS, RULE_LIMIT, hold_matching};
use crate::target::{TargetInfo, auto_attach};
use crate::traffic::report_requests;

/// Resolves after the tasks that the worker has queued, such as a message from the page.
const NEXT_TASK: &str = "new Promise((resolve) => setTimeout(resolve))";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WorkerKind {
    Dedicated,
    Shared,
    Service,
}

pub(crate) struct Worker {
    pub session: Session,
    pub kind: WorkerKind,
    /// The origin of its script, and so of the documents that use it.
    pub origin: String,
    /// Whether its script has run and it has not stopped. Evaluating anything before then crashes its process.
    is_running: AtomicBool,
    /// Whether it was free when the present action began, so that any work since is the action's.
    was_idle: AtomicBool,
}

impl Worker {
    /// None if the target is no worker.
    pub fn new(session: &Session, target: &TargetInfo) -> Option<Arc<Self>> {
        let kind = match &*target.kind {
            "worker" => WorkerKind::Dedicated,
            "shared_worker" => WorkerKind::Shared,
            "service_worker" => WorkerKind::Service,
            _ => return None,
        };
        let origin = Url::parse(&target.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        Some(Arc::new(Self { session: session.clone(), kind, origin, is_running: false.into(), was_idle: true.into() }))
    }

    pub fn is_running(&self) -> bool {
        self.is_running.load(Ordering::Relaxed)
    }

    /// Has it report its requests to `listener`, and lets it run.
    pub fn start(self: &Arc<Self>, listener: impl Fn(&Self, &Event<'_>) + Send + Sync + 'static) {
        let worker = Arc::clone(self);
        self.session.listen(move |session, event| {
            match event.method {
                EventWorkerScriptLoaded::IDENTIFIER => worker.is_running.store(true, Ordering::Relaxed),
                // Chrome reports every stop as a crash, and pauses a worker that starts again like a new one.
                EventTargetCrashed::IDENTIFIER => worker.is_running.store(false, Ordering::Relaxed),
                EventTargetReloadedAfterCrash::IDENTIFIER => session.resume(),
                _ => {}
            }
            listener(&worker, event);
        });
        self.session.post(&report_requests());
        if self.kind == WorkerKind::Dedicated {
            self.session.post(&auto_attach(&["worker"]));
        }
        self.session.resume();
    }

    /// Says at once whether a service worker's requests are to wait for a decision, and resolves when that is in force.
    /// This reaches one that was running before we came to the browser.
    pub fn hold_requests(&self, holds: bool) -> impl Future<Output = ()> + use<> {
        let hold = hold_matching(if holds { "*" } else { NO_ADDRESS });
        let is_service = self.kind == WorkerKind::Service;
        let reply = is_service.then(|| self.session.call_within::<Done>(RULE_LIMIT, &hold));
        async move { drop(OptionFuture::from(reply).await) }
    }

    /// Finds out, without waiting, whether it is busy already.
    pub fn begin_action(self: &Arc<Self>) {
        if !self.is_running() {
            return;
        }
        self.was_idle.store(false, Ordering::Relaxed);
        let (worker, reply) = (Arc::clone(self), self.session.call(&ping()));
        tokio::spawn(async move { reply.await.map(|Done {}| worker.was_idle.store(true, Ordering::Relaxed)) });
    }

    /// Waits until it has taken up what the action gave it to do. False if it is still at that after `limit`.
    pub async fn await_idle(&self, limit: Duration) -> bool {
        if !self.is_running() || !self.was_idle.load(Ordering::Relaxed) {
            return true;
        }
        let next_task = EvaluateParams { await_promise: Some(true), ..EvaluateParams::new(NEXT_TASK) };
        let reply = self.session.call_within::<Done>(limit, &next_task);
        let is_idle = !matches!(reply.await, Err(Error::Timeout(_)));
        self.was_idle.store(is_idle, Ordering::Relaxed);
        is_idle
    }
}
