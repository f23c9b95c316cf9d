//! A plugin's settings: their defaults are in its manifest, and its user's values in a file beside it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use kashsearch_text::escape::quote;
use kashsearch_text::values::Values;
use kashsearch_text::{clip, list, squash};
use serde_json::{Map, Value, json};

use super::{ManifestError, params};
use crate::error::LoadError;

/// Settings by name. Each is text, a number, or true or false.
pub type Settings = Map<String, Value>;

/// Where the settings of the plugin in `file` are kept.
pub(crate) fn path(file: &Path) -> PathBuf {
    file.with_extension("settings.toml")
}

/// What the user has chosen for the plugin in `file`.
pub(crate) fn read(file: &Path) -> Result<Settings, LoadError> {
    let unreadable = |reason: &dyn ToString| LoadError::Settings(clip(&squash(&reason.to_string()), 200).into());
    match fs::read_to_string(path(file)) {
        Ok(toml) => toml_edit::de::from_str(&toml).map_err(|error| unreadable(&error.message())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Settings::new()),
        Err(error) => Err(unreadable(&error)),
    }
}

/// `typed` with each value in the type of its default.
pub(super) fn parse(typed: &Values, defaults: &Settings) -> Settings {
    let value = |name, text| params::read(text, &schema(defaults.get(name).unwrap_or(&Value::Null)));
    typed.iter().map(|(name, text)| (name.to_owned(), value(name, text))).collect()
}

/// `defaults` with the `chosen` values in their places.
pub(super) fn merge(defaults: &Settings, chosen: &Settings) -> Result<Settings, ManifestError> {
    if let Some(name) = chosen.keys().find(|name| !defaults.contains_key(*name)) {
        let known = if defaults.is_empty() { "none".into() } else { list(defaults.keys().cloned(), 20, "other") };
        return Err(ManifestError::BadSetting(format!("there is no setting {}; it has {known}", quote(name, 40))));
    }
    let setting = |(name, default): (&String, &Value)| {
        let value = chosen.get(name).unwrap_or(default);
        let unfit = |needed| ManifestError::BadSetting(format!("the setting {} must be {needed}", quote(name, 40)));
        params::conform(value, &schema(default)).map_err(unfit).map(|()| (name.clone(), value.clone()))
    };
    defaults.iter().map(setting).collect()
}

/// The settings as `{{name}}` stands for them in a site.
pub(super) fn as_values(settings: &Settings) -> Values {
    let mut values = Values::default();
    for (name, value) in settings {
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().trim_end_matches('/').into());
        values.insert(name, &text);
    }
    values
}

fn schema(default: &Value) -> Value {
    match default {
        Value::Number(_) => json!({ "type": "number" }),
        Value::Bool(_) => json!({ "type": "boolean" }),
        _ => json!({ "type": "string" }),
    }
}
