//! Refuses a command that the settings or a limit rule out, before anything is done for it.

use kashsearch_core::query::MAX_INPUT;

use crate::{Command, Config, Error, Result};

pub(super) fn admit(command: &Command, config: &Config) -> Result<()> {
    match command {
        Command::Inject { .. } if config.deny_inject => Err(Error::InjectDenied),
        Command::Scope { region } | Command::Screenshot { region: Some(region) } => admit_words("region", region),
        Command::Extract(extraction) => admit_words("what", &extraction.what),
        _ => Ok(()),
    }
}

pub(super) fn admit_words(name: &str, words: &str) -> Result<()> {
    match words.chars().nth(MAX_INPUT) {
        Some(_) => Err(Error::Arguments(format!("{name} is over the limit of {MAX_INPUT} characters"))),
        None => Ok(()),
    }
}
