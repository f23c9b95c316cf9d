//! The file: JSON that a person can read, edit and keep under version control.
//!
//! Invariant: a file of any released version loads. `samples/` holds one of each, and they never change.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Error as _, IgnoredAny};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::{Defaults, Recording, Step, StepKind, TOOLS};

/// The version of the format that is written, and the newest that is read.
pub const VERSION: u64 = 2;
/// The largest recording that is read.
pub const MAX_BYTES: u64 = 16 << 20;

/// Why a file is no recording.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    /// It is past [`MAX_BYTES`].
    #[error("it is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// A later release wrote it.
    #[error("its format is version {0}, and this KashSearch reads up to {VERSION}; update KashSearch")]
    Version(u64),
    /// Something in it is wrong.
    #[error("line {line}: {cause}")]
    Malformed {
        /// Where, from 1.
        line: usize,
        /// What.
        cause: String,
    },
}

impl From<serde_json::Error> for FormatError {
    fn from(error: serde_json::Error) -> Self {
        let position = format!(" at line {} column {}", error.line(), error.column());
        Self::Malformed { line: error.line().max(1), cause: error.to_string().replace(&position, "") }
    }
}

#[derive(Deserialize)]
struct Header {
    version: u64,
}

impl Header {
    /// Any file may be named as a recording, so the fault of one that is none quotes nothing from it.
    fn parse(text: &str) -> Result<Self, FormatError> {
        serde_json::from_str(text).map_err(|error| match error.is_data() {
            true => FormatError::Malformed {
                line: error.line(),
                cause: "expected an object with `version`, a whole number, and `steps`".into(),
            },
            false => error.into(),
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'a> {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default, rename = "note")]
    _note: IgnoredAny,
    #[serde(default)]
    values: Defaults,
    #[serde(default)]
    secrets: BTreeSet<String>,
    #[serde(borrow)]
    steps: Vec<&'a RawValue>,
}

/// The text of a file as editors save it: UTF-8 or, after a byte-order mark, UTF-16.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, FormatError> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(FormatError::TooLarge);
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, ..) => Err(FormatError::Malformed {
            line: 1 + line_ends(text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default()),
            cause: "this is not UTF-8; save the file as UTF-8".into(),
        }),
    }
}

/// Whether a file is sound JSON of another kind, such as a package's manifest. A broken recording is not.
pub fn is_other_json(bytes: &[u8]) -> bool {
    let json = decode(bytes).ok().and_then(|text| serde_json::from_str::<Value>(&text).ok());
    json.is_some_and(|json| json.get("steps").is_none() && !json["version"].is_u64())
}

impl Recording {
    /// Reads a file.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let text = decode(bytes)?;
        // The version comes first, since the rest of a newer file would only give a confusing error.
        let Header { version } = Header::parse(&text)?;
        if version > VERSION {
            return Err(FormatError::Version(version));
        }
        let File { values, secrets, steps, .. } = serde_json::from_str(&text)?;
        let (mut line, mut counted) = (1, 0);
        let steps = steps.iter().zip(1..).map(|(raw, number)| {
            let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
            line += line_ends(&text[std::mem::replace(&mut counted, start)..start]);
            read_step(raw, line)
                .map_err(|cause| FormatError::Malformed { line, cause: format!("step {number}: {cause}") })
        });
        Ok(Self { values, secrets, steps: steps.collect::<Result<_, _>>()? })
    }

    /// The file's content.
    pub fn to_json(&self) -> Value {
        let mut file = Map::from_iter([("version".into(), VERSION.into())]);
        put(&mut file, "values", json!(self.values));
        put(&mut file, "secrets", json!(self.secrets));
        file.insert("steps".into(), self.steps.iter().map(write_step).collect());
        file.into()
    }
}

fn read_step(raw: &RawValue, line: usize) -> serde_json::Result<Step> {
    let Ok(Value::Object(mut fields)) = serde_json::from_str(raw.get()) else {
        return Err(serde_json::Error::custom("expected an object, such as {\"do\": \"reload\"}"));
    };
    fields.shift_remove("note");
    let (if_present, values, elements) =
        (take(&mut fields, "if_present")?, take(&mut fields, "values")?, take(&mut fields, "elements")?);
    let then_tab = take(&mut fields, "then_tab")?;
    let verb = take::<String>(&mut fields, "do")?.trim().to_lowercase();
    let kind = match TOOLS.into_iter().find(|tool| tool.replace('_', "-") == verb.replace('_', "-")) {
        Some(tool) => StepKind::Call { tool: tool.into(), arguments: fields },
        None if verb.is_empty() => return Err(serde_json::Error::missing_field("do")),
        None => {
            fields.insert("do".into(), verb.clone().into());
            if verb == "check" {
                fields.entry("on").or_insert(true.into());
            }
            StepKind::Act(serde_json::from_value(fields.into()).map_err(|error| {
                let unknown = format!("unknown variant `{verb}`, expected one of ");
                let known = format!("`{verb}` is no step; use `{}`, ", TOOLS.join("`, `").replace('_', "-"));
                serde_json::Error::custom(error.to_string().replace(&unknown, &known))
            })?)
        }
    };
    Ok(Step { kind, if_present, values, elements, then_tab, line })
}

pub(super) fn write_step(step: &Step) -> Value {
    let mut fields = Map::new();
    match &step.kind {
        StepKind::Act(action) => fields.extend(json!(action).as_object().into_iter().flatten().map(clone_pair)),
        StepKind::Call { tool, arguments } => {
            fields.insert("do".into(), tool.replace('_', "-").into());
            fields.extend(arguments.iter().map(clone_pair));
        }
    }
    fields.retain(|key, value| !value.is_null() && (key != "kind" || value != "single"));
    put(&mut fields, "if_present", step.if_present.into());
    put(&mut fields, "then_tab", json!(step.then_tab));
    put(&mut fields, "values", json!(step.values));
    put(&mut fields, "elements", json!(step.elements));
    fields.into()
}

fn clone_pair((key, value): (&String, &Value)) -> (String, Value) {
    (key.clone(), value.clone())
}

fn take<T: DeserializeOwned + Default>(fields: &mut Map<String, Value>, key: &str) -> serde_json::Result<T> {
    let value = fields.shift_remove(key).map_or_else(|| Ok(T::default()), serde_json::from_value);
    value.map_err(|error| serde_json::Error::custom(format!("`{key}`: {error}")))
}

/// Adds a field unless it says nothing.
fn put(fields: &mut Map<String, Value>, key: &str, value: Value) {
    if ![Value::Null, json!(false), json!([]), json!({})].contains(&value) {
        fields.insert(key.into(), value);
    }
}

fn line_ends(text: &str) -> usize {
    text.matches('\n').count()
}
