//! Refuses a command that the settings or a limit rule out, before anything is done for it.

use kashsearch_text::input::MAX_INPUT;
use kashsearch_text::values::{MAX_VALUE_BYTES, Text};

use crate::config::variables::{self, SECRET_PREFIX};
use crate::{Command, Config, Error, Extraction, Result};

const MAX_WATCH_MS: u64 = 600_000;
/// The most records that `next` collects.
const MAX_COLLECTED: usize = 100_000;

pub(super) fn admit(command: &Command, config: &Config) -> Result<()> {
    refuse_missing_secrets(command, config)?;
    match command {
        Command::Inject { .. } if config.deny_inject => Err(Error::InjectDenied),
        Command::Inject { js } if js.len() > MAX_VALUE_BYTES => Err(Error::ScriptTooLong),
        Command::Run { script: Some(script), .. } if script.len() > MAX_VALUE_BYTES => Err(Error::ScriptTooLong),
        Command::Watch { timeout: Some(timeout), .. } if *timeout > MAX_WATCH_MS => {
            Err(Error::Arguments(format!("timeout is at most {MAX_WATCH_MS} ms; watch again to wait longer")))
        }
        Command::Extract(Extraction { limit: Some(0), .. }) => Err(Error::Arguments("limit must be at least 1".into())),
        Command::Extract(Extraction { limit: Some(limit), next: Some(_), .. }) if *limit > MAX_COLLECTED => {
            Err(Error::Arguments(format!("limit is at most {MAX_COLLECTED}")))
        }
        Command::Scope { region } | Command::Screenshot { region: Some(region) } => admit_words("region", region),
        Command::Extract(extraction) => admit_words("what", &extraction.what),
        _ => Ok(()),
    }
}

/// Refuses a command that names a secret whose variable the client left unexpanded.
fn refuse_missing_secrets(command: &Command, config: &Config) -> Result<()> {
    for (name, value) in variables::secrets().filter(|(_, value)| variables::is_unexpanded(value)) {
        let arguments = Text::from(serde_json::json!(command).to_string());
        if config.secrets.get(&name).is_none() && arguments.names().any(|used| used == name) {
            let reason = format!(
                "{SECRET_PREFIX}{name} arrived as the text {value}, so the client lacks that variable; the user has to set it"
            );
            return Err(Error::Setting { flag: "the secret", reason });
        }
    }
    Ok(())
}

pub(super) fn admit_words(name: &str, words: &str) -> Result<()> {
    match words.chars().nth(MAX_INPUT) {
        Some(_) => Err(Error::Arguments(format!("{name} is over the limit of {MAX_INPUT} characters"))),
        None => Ok(()),
    }
}
