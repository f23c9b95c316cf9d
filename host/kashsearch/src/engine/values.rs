//! Gives each `{{name}}` in a command its value.
//!
//! Invariant: a value is filled in once, and is never read as a command. Braces around any other name are text.

use kashsearch_language::condition::Condition;
use kashsearch_text::values::{Text, Values};

use super::session::Session;
use crate::{Command, Error, Extraction, Result};

impl Session {
    /// The caller's `name=text` pairs, with the secrets.
    pub(super) fn values(&self, pairs: &[String]) -> Result<Values> {
        let mut values = Values::parse(pairs)?;
        if let Some(name) = self.secrets.names().into_iter().find(|name| values.get(name).is_some()) {
            return Err(Error::Arguments(format!("{name} is a secret's name, so no value can have it; leave it out")));
        }
        self.codes.refresh()?;
        self.secrets.add_to(&mut values);
        Ok(values)
    }

    /// The condition that `text` states.
    pub(super) fn condition(&self, text: &Text) -> Result<Condition> {
        // The model holds a secret only as its mask, so that is what is compared.
        let values = text.map_values(|value| self.secrets.redact(value).into());
        Ok(Condition::parse(&self.secrets.redact(text.template()), &values)?)
    }

    /// `command` with `values` filled in, except in conditions and intents, whose parsers take them.
    pub(super) fn bind(&self, mut command: Command, values: &Values) -> Command {
        let fill = |text: &mut String| *text = Text::filled(text, values).value().into();
        // The model holds a secret only as its mask, so that is what is looked for.
        let fill_masked = |text: &mut String| {
            let masked = Text::filled(text, values).map_values(|value| self.secrets.redact(value).into());
            *text = Text::filled(text, &masked).value().into();
        };
        match &mut command {
            Command::Navigate { url } => fill(url),
            Command::Intercept { pattern, body, .. } => body.iter_mut().chain([pattern]).for_each(fill),
            Command::Query { question: words }
            | Command::Scope { region: words }
            | Command::Screenshot { region: Some(words) } => fill_masked(words),
            Command::Find { keyword, url, .. } => {
                fill_masked(keyword);
                url.iter_mut().for_each(fill);
            }
            Command::Extract(Extraction { what, save, .. }) => {
                fill_masked(what);
                if let Some(path) = save.as_ref().and_then(|path| path.to_str()) {
                    *save = Some(Text::filled(path, values).value().into());
                }
            }
            _ => {}
        }
        command
    }
}
