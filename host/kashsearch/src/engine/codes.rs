//! Keeps each secret that is an `otpauth://` address at its current one-time code.
//!
//! Invariant: such a secret's address is never the value of its name, so it cannot be typed or sent.

use std::collections::BTreeMap;
use std::time::Duration;

use kashsearch_page::secrets::Secrets;
use kashsearch_text::values::{Text, Values};

use crate::one_time::Generator;
use crate::{Error, Result};

/// A code with less time left might run out before its form is sent.
const MIN_SECONDS_LEFT: u64 = 3;

/// What makes the codes of each such secret, or why nothing can.
pub(super) struct Codes {
    generators: BTreeMap<String, Result<Generator, &'static str>>,
    secrets: Secrets,
}

impl Codes {
    pub fn of(secrets: &Secrets) -> Self {
        let (mut named, mut generators) = (Values::default(), BTreeMap::new());
        secrets.add_to(&mut named);
        for (name, value) in named.iter() {
            let Some(generator) = Generator::of(value) else { continue };
            secrets.hide_as(name, value);
            generator.iter().for_each(|generator| secrets.hide_as(name, &generator.key));
            generators.insert(name.into(), generator);
        }
        Self { generators, secrets: secrets.clone() }
    }

    /// Gives each secret its present code.
    pub fn refresh(&self) -> Result<()> {
        for (name, generator) in &self.generators {
            let refusal = |cause| Error::Setting { flag: "the secret", reason: format!("{name}: {cause}") };
            self.secrets.replace(name, &generator.as_ref().map_err(refusal)?.code());
        }
        Ok(())
    }

    /// Fills `text` in again if it names a code, since earlier steps may have outlasted the one that it has.
    pub async fn renew(&self, text: &mut Text) -> Result<()> {
        let used = text.names().filter_map(|name| self.generators.get(name)?.as_ref().ok());
        let Some(left) = used.map(Generator::seconds_left).min() else { return Ok(()) };
        if left < MIN_SECONDS_LEFT {
            tokio::time::sleep(Duration::from_secs(left)).await;
        }
        self.refresh()?;
        let mut values = text.map_values(str::to_owned);
        self.secrets.add_to(&mut values);
        // Only a code that was used stays hidden once it has run out. All of them would in time mask a page's own numbers.
        for (name, code) in
            values.used_by(text.template()).iter().filter(|(name, _)| self.generators.contains_key(*name))
        {
            self.secrets.hide_as(name, code);
        }
        *text = Text::filled(text.template(), &values);
        Ok(())
    }
}
