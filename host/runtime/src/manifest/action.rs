//! One of the jobs that a plugin offers.

use kashsearch_text::{clip, squash};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{MAX_DESCRIPTION, ManifestError, Params, check_name};

/// What an action may do on its sites.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Open and read pages, and send GET requests.
    #[default]
    Read,
    /// Also send input, and any request.
    Write,
}

/// A valid action of a manifest.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// Its name, without the plugin's.
    pub name: String,
    /// What it does, on one line.
    pub description: String,
    /// What it takes.
    pub params: Params,
    /// What it may do.
    pub access: Access,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ActionFields {
    #[serde(default)]
    description: String,
    #[serde(default)]
    params: Map<String, Value>,
    #[serde(default)]
    access: Access,
}

impl ActionFields {
    pub(super) fn validate(&self, name: &str) -> Result<Action, ManifestError> {
        // An action's name goes into no path, so it may be in camel case, as JavaScript's are.
        check_name(&name.to_ascii_lowercase())?;
        let faulty = |fault| ManifestError::BadAction { name: name.into(), fault };
        Ok(Action {
            name: name.into(),
            description: clip(&squash(&self.description), MAX_DESCRIPTION).into_owned(),
            params: Params::of_manifest(&self.params).map_err(faulty)?,
            access: self.access,
        })
    }
}
