//! Watching, blocking and mocking requests.

use kashsearch_report::traffic::{self, Pattern, Treatment};

use super::session::Session;
use crate::{Answer, Command, Error, Interception, Outcome, Result};

impl Session {
    pub(super) async fn intercept(
        &mut self,
        pattern: &str,
        action: Option<Interception>,
        status: Option<u16>,
        body: Option<String>,
    ) -> Result<Outcome> {
        let pattern: Pattern = pattern.parse()?;
        let asked = treatment(action, status, body)?;
        // A rule may have to be in force before the first page loads.
        let context = self.start().await?;
        let Some(asked) = asked else {
            context.change_rules(|rules| rules.stop(&pattern)).await?;
            return Ok(Answer::Text(format!("stopped {pattern}")).into());
        };
        let is_listing = asked == Treatment::Monitor;
        let mut text = match context.change_rules(|rules| rules.set(&pattern, asked)).await? {
            Treatment::Block => format!("blocking {pattern}"),
            Treatment::Mock { status, .. } => format!("mocking {pattern} with {status}"),
            _ => format!("watching {pattern}"),
        };
        if is_listing {
            let requests = context.current().await?.requests(Some(&pattern)).await;
            text += &match traffic::listing(&requests, self.latest.as_deref().map_or("", |page| page.url())) {
                listing if listing.is_empty() => "; no request so far".into(),
                listing => format!("; newest first:\n{listing}"),
            };
        }
        self.secrets.scrub(&mut text);
        Ok(Answer::Text(text).into())
    }

    /// The calls that would put the blocks and mocks that are in force in place again.
    pub(super) fn interceptions(&mut self) -> Vec<Command> {
        let call = |(pattern, treatment): &(Pattern, Treatment)| {
            let (action, status, body) = match treatment {
                Treatment::Mock { status, body } => (Interception::Mock, Some(*status), Some(body.clone())),
                _ => (Interception::Block, None, None),
            };
            Command::Intercept { pattern: pattern.source().into(), action: Some(action), status, body }
        };
        self.living_context().map(|context| context.rules().interfering().map(call).collect()).unwrap_or_default()
    }
}

/// What the arguments ask for; none if it is to stop.
pub(super) fn treatment(
    action: Option<Interception>,
    status: Option<u16>,
    body: Option<String>,
) -> Result<Option<Treatment>> {
    Ok(match (action, status.is_some() || body.is_some()) {
        (Some(Interception::Mock), _) | (None, true) => {
            Some(Treatment::Mock { status: status.unwrap_or(200), body: body.unwrap_or_default() })
        }
        (Some(_), true) => return Err(Error::Arguments("status and body go with the action mock alone".into())),
        (Some(Interception::Block), _) => Some(Treatment::Block),
        (Some(Interception::Stop), _) => None,
        (None, _) => Some(Treatment::Monitor),
    })
}
