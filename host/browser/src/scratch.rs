//! A tab in which a context is prepared or saved. The agent never sees it, and no site hears from it.

use serde_json::{Value, json};
use tokio::sync::watch;

use crate::browser::START_LIMIT;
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
        session.post("Network.enable", json!({}));
        session.post("Network.setBypassServiceWorker", json!({ "bypass": true }));
        session.post("Fetch.enable", json!({ "handleAuthRequests": true }));
        session.call_within::<Done>(START_LIMIT, "Runtime.evaluate", json!({ "expression": "0" })).await?;
        Ok(Self { browser, target, session, presence })
    }

    /// Calls a JavaScript function in an empty page of `origin`, and gives its value.
    pub async fn run_at(&self, origin: &str, function: &str, argument: Value) -> Result<Value> {
        self.session.call::<Done>("Page.navigate", json!({ "url": origin })).await?;
        let window: Evaluation = self.session.call("Runtime.evaluate", json!({ "expression": "window" })).await?;
        let params = json!({
            "objectId": window.into_result()?.object_id, "functionDeclaration": function,
            "arguments": [{ "value": argument }], "awaitPromise": true, "returnByValue": true,
        });
        let value = self.session.call::<Evaluation>("Runtime.callFunctionOn", params).await?.into_result()?.value;
        Ok(value.and_then(|value| crate::cdp::parse(value.get()).ok()).unwrap_or_default())
    }

    pub async fn close(mut self) -> Result<()> {
        self.browser.call::<Done>("Target.closeTarget", json!({ "targetId": self.target })).await?;
        let closed = tokio::time::timeout(START_LIMIT, self.presence.changed()).await;
        closed.map(drop).map_err(|_| Error::Timeout("Target.closeTarget"))
    }
}

/// Lets a probe's request through, and answers any other with an empty page.
fn answer(session: &Session, event: &Event<'_>) -> Option<()> {
    match event.method {
        "Fetch.requestPaused" => match event.read::<Paused>()? {
            paused if Probe::is_own(paused.url()) => paused.resume(session),
            paused => {
                let headers = [("Content-Type", "text/html"), ("Cache-Control", "no-store")]
                    .map(|(name, value)| json!({ "name": name, "value": value }));
                paused.fulfill(session, json!({ "responseCode": 200, "responseHeaders": headers, "body": "" }));
            }
        },
        // A proxy that asks for a password has had the probe's request, which is all there is to know.
        "Fetch.authRequired" => event.read::<Paused>()?.refuse_login(session),
        _ => {}
    }
    Some(())
}
