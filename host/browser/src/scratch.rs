//! A tab in which a context is prepared or saved. The agent never sees it, and no site hears from it.

use serde_json::Value;
use tokio::sync::watch;

use crate::browser::START_LIMIT;
use crate::cdp::protocol::fetch::{EventAuthRequired, EventRequestPaused};
use crate::cdp::protocol::network::SetBypassServiceWorkerParams;
use crate::cdp::protocol::page::NavigateParams;
use crate::cdp::protocol::runtime::{CallFunctionOnParams, EvaluateParams};
use crate::cdp::protocol::target::CloseTargetParams;
use crate::cdp::protocol::{argument, fetch, network, ping};
use crate::cdp::{Done, Event, Session};
use crate::guard::Probe;
use crate::interception::Paused;
use crate::tab::Evaluation;
use crate::{Error, Result, target};

pub(crate) struct Scratch<'a> {
    browser: &'a Session,
    target: String,
    pub session: Session,
    /// Closes when the tab has.
    presence: watch::Receiver<()>,
}

impl<'a> Scratch<'a> {
    /// Takes a new blank tab.
    pub async fn open(browser: &'a Session, target: String) -> Result<Self> {
        let session = target::attach(browser, &target).await?;
        let (present, presence) = watch::channel(());
        session.listen(move |session, event| {
            let _lives_as_long_as_the_session = &present;
            answer(session, event);
        });
        session.post(&network::EnableParams::default());
        session.post(&SetBypassServiceWorkerParams::new(true));
        session.post(&fetch::EnableParams::builder().handle_auth_requests(true).build());
        session.call_within::<Done>(START_LIMIT, &ping()).await?;
        Ok(Self { browser, target, session, presence })
    }

    /// Calls a JavaScript function in an empty page of `origin`, and gives its value.
    pub async fn run_at(&self, origin: &str, function: &str, input: Value) -> Result<Value> {
        self.session.call::<Done>(&NavigateParams::new(origin)).await?;
        let window: Evaluation = self.session.call(&EvaluateParams::new("window")).await?;
        let call = CallFunctionOnParams {
            object_id: window.into_result()?.object_id,
            arguments: Some(vec![argument(input)]),
            await_promise: Some(true),
            return_by_value: Some(true),
            ..CallFunctionOnParams::new(function)
        };
        let value = self.session.call::<Evaluation>(&call).await?.into_result()?.value;
        Ok(value.and_then(|value| crate::cdp::parse(value.get()).ok()).unwrap_or_default())
    }

    pub async fn close(mut self) -> Result<()> {
        self.browser.call::<Done>(&CloseTargetParams::new(self.target)).await?;
        let closed = tokio::time::timeout(START_LIMIT, self.presence.changed()).await;
        closed.map(drop).map_err(|_| Error::Timeout(CloseTargetParams::IDENTIFIER))
    }
}

/// Lets a probe's request through, and answers any other with an empty page.
fn answer(session: &Session, event: &Event<'_>) -> Option<()> {
    match event.method {
        EventRequestPaused::IDENTIFIER => match event.read::<Paused>()? {
            paused if Probe::is_own(paused.url()) => paused.resume(session),
            paused => paused.fulfill(session, &[("Content-Type", "text/html"), ("Cache-Control", "no-store")], ""),
        },
        // A proxy that asks for a password has had the probe's request, which is all there is to know.
        EventAuthRequired::IDENTIFIER => event.read::<Paused>()?.refuse_login(session),
        _ => {}
    }
    Some(())
}
