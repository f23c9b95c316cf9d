//! A dedicated, shared or service worker. Its requests are reported on a session of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::future::OptionFuture;
use tokio::sync::watch;
use tokio::time::timeout;
use url::Url;

use crate::cdp::protocol::inspector::{EventTargetCrashed, EventTargetReloadedAfterCrash, EventWorkerScriptLoaded};
use crate::cdp::protocol::runtime::EvaluateParams;
use crate::cdp::{Done, Event, Session};
use crate::interception::{NO_ADDRESS, RULE_LIMIT, hold_matching};
use crate::target::{Attached, auto_attach};
use crate::traffic::report_requests;

/// Resolves after the tasks that the worker has queued, such as a message from the page.
const NEXT_TASK: &str = "new Promise((resolve) => setTimeout(resolve))";
/// How long a worker that was found busy is left alone, unless it answers sooner.
const BUSY_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WorkerKind {
    Dedicated,
    Shared,
    Service,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Its script has yet to run to its end. Evaluating anything now crashes its process.
    Starting,
    Running,
    Stopped,
}

pub(crate) struct Worker {
    pub session: Session,
    pub kind: WorkerKind,
    /// The origin of its script, and so of the documents that use it.
    pub origin: String,
    phase: watch::Sender<Phase>,
    /// Whether it has outlasted a wait and is still at the same work.
    is_overdue: AtomicBool,
}

impl Worker {
    /// None if the target is no worker.
    pub fn new(session: &Session, attached: &Attached) -> Option<Arc<Self>> {
        let target = &attached.target_info;
        let kind = match &*target.kind {
            "worker" => WorkerKind::Dedicated,
            "shared_worker" => WorkerKind::Shared,
            "service_worker" => WorkerKind::Service,
            _ => return None,
        };
        let origin = Url::parse(&target.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        // One that was there before us reports its script at once if it is running.
        let phase = watch::Sender::new(if attached.waiting_for_debugger { Phase::Starting } else { Phase::Stopped });
        Some(Arc::new(Self { session: session.clone(), kind, origin, phase, is_overdue: false.into() }))
    }

    pub fn has_stopped(&self) -> bool {
        *self.phase.borrow() == Phase::Stopped
    }

    /// Has it report its requests to `listener`, and lets it run.
    pub fn start(self: &Arc<Self>, listener: impl Fn(&Self, &Event<'_>) + Send + Sync + 'static) {
        let worker = Arc::clone(self);
        self.session.listen(move |session, event| {
            match event.method {
                EventWorkerScriptLoaded::IDENTIFIER => _ = worker.phase.send_replace(Phase::Running),
                // Chrome reports every stop as a crash, and pauses a worker that starts again like a new one.
                EventTargetCrashed::IDENTIFIER => _ = worker.phase.send_replace(Phase::Stopped),
                EventTargetReloadedAfterCrash::IDENTIFIER => {
                    worker.phase.send_replace(Phase::Starting);
                    session.resume();
                }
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

    /// Waits until it has started and taken up its messages. False if that takes longer than `limit`.
    ///
    /// Work that has outlasted one wait is not waited for again.
    pub async fn await_idle(self: &Arc<Self>, limit: Duration) -> bool {
        let mut idle = Box::pin(Arc::clone(self).await_next_task());
        if self.is_overdue.load(Ordering::Relaxed) || timeout(limit, &mut idle).await.is_ok() {
            return true;
        }
        self.is_overdue.store(true, Ordering::Relaxed);
        let worker = Arc::clone(self);
        tokio::spawn(async move {
            _ = timeout(BUSY_LIMIT, idle).await;
            worker.is_overdue.store(false, Ordering::Relaxed);
        });
        false
    }

    async fn await_next_task(self: Arc<Self>) {
        let mut phase = self.phase.subscribe();
        if phase.wait_for(|phase| *phase != Phase::Starting).await.is_ok_and(|phase| *phase == Phase::Running) {
            let next_task = EvaluateParams { await_promise: Some(true), ..EvaluateParams::new(NEXT_TASK) };
            _ = self.session.call::<Done>(&next_task).await;
        }
    }
}
