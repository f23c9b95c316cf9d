//! Gives a proxy the name and password that its address holds. Chrome takes none on its command line.

use kashsearch_report::notice::Notice;
use serde::Deserialize;

use super::{State, Tab};
use crate::cdp::protocol::fetch::RequestId;
use crate::cdp::{Event, Session};
use crate::credentials::Credentials;
use crate::interception::answer_challenge;

/// How many answered requests are remembered. Once a login has worked, Chrome repeats it by itself.
const MAX_REMEMBERED: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Demand {
    request_id: RequestId,
    auth_challenge: Demander,
}

#[derive(Deserialize)]
struct Demander {
    source: String,
}

impl Tab {
    pub(super) fn proxy_credentials(&self) -> Option<&Credentials> {
        self.options.proxy.as_ref()?.credentials.as_ref()
    }

    /// Answers a demand for a password, if it is the proxy's and there is one to give.
    pub(super) fn log_in_to_proxy(&self, state: &mut State, session: &Session, event: &Event<'_>) -> Option<()> {
        let Credentials { user, password } = self.proxy_credentials()?;
        let request = event.read::<Demand>().filter(|demand| demand.auth_challenge.source == "Proxy")?.request_id;
        if state.sent_proxy_login.len() >= MAX_REMEMBERED {
            state.sent_proxy_login.clear();
        }
        let is_first_try = state.sent_proxy_login.insert(request.clone());
        if !is_first_try {
            self.journal.note(Notice::Note("the proxy refused the name and password in --proxy".into()));
        }
        session.post(&answer_challenge(&request, is_first_try.then_some((user, password))));
        Some(())
    }
}
