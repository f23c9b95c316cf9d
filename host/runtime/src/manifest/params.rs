//! The parameters of an action, and the check of a caller's values against them.
//!
//! A parameter is described in a part of JSON Schema, so plugins and pages describe theirs alike. A keyword beyond
//! that part is not checked.

use std::fmt;

use kashsearch_text::escape::{escape, quote};
use kashsearch_text::values::Values;
use kashsearch_text::{clip, list};
use serde_json::{Map, Value, json};

/// The keys that a plugin's parameter may have.
const KEYS: [&str; 10] =
    ["description", "type", "default", "optional", "enum", "minimum", "maximum", "minLength", "maxLength", "items"];
const TYPES: [&str; 6] = ["string", "number", "integer", "boolean", "array", "object"];

/// What an action takes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Params(Vec<Param>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Param {
    name: String,
    schema: Value,
    is_required: bool,
}

/// Why values do not fit an action. No message shows a value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadValue {
    /// A required parameter has none.
    #[error("{0} is missing")]
    Missing(String),
    /// A value belongs to no parameter.
    #[error("there is no parameter {0}")]
    Unknown(String),
    /// A value is not what its parameter takes.
    #[error("{name} must be {needed}")]
    Unfit {
        /// The parameter.
        name: String,
        /// What it takes.
        needed: String,
    },
}

impl Params {
    /// The properties of the JSON Schema of an object.
    pub fn of_schema(schema: &Value) -> Self {
        let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
        let param = |(name, schema): (&String, &Value)| Param {
            name: name.clone(),
            schema: schema.clone(),
            is_required: is_required(name),
        };
        Self(schema["properties"].as_object().into_iter().flatten().map(param).collect())
    }

    /// Those of a manifest: each a description, which makes it required text, or an object of [`KEYS`].
    pub(super) fn of_manifest(written: &Map<String, Value>) -> Result<Self, String> {
        let param = |(name, written): (&String, &Value)| {
            let schema = if written.is_string() { json!({ "description": written }) } else { written.clone() };
            let is_required = schema["optional"] != true && schema["default"].is_null();
            let param = Param { name: name.clone(), schema, is_required };
            param.fault().map_or(Ok(param), |fault| Err(format!("the parameter {} {fault}", quote(name, 40))))
        };
        written.iter().map(param).collect::<Result<_, _>>().map(Self)
    }

    /// The first key of a parameter that means nothing to this host.
    pub(super) fn unknown_key(&self) -> Option<&str> {
        let keys = self.0.iter().filter_map(|param| param.schema.as_object()).flat_map(Map::keys);
        keys.map(String::as_str).find(|key| !KEYS.contains(key))
    }

    /// `given` as an object in which each value has its parameter's type, with the defaults.
    pub fn check(&self, given: &Values) -> Result<Map<String, Value>, BadValue> {
        if let Some((name, _)) = given.iter().find(|(name, _)| self.0.iter().all(|param| param.name != *name)) {
            return Err(BadValue::Unknown(name.into()));
        }
        let mut checked = Map::new();
        for Param { name, schema, is_required } in &self.0 {
            let value = match given.get(name) {
                Some(text) => read(text, schema),
                None if !schema["default"].is_null() => schema["default"].clone(),
                None if *is_required => return Err(BadValue::Missing(plain(name))),
                None => continue,
            };
            conform(&value, schema).map_err(|needed| BadValue::Unfit { name: plain(name), needed })?;
            checked.insert(name.clone(), value);
        }
        Ok(checked)
    }
}

/// `(id: its number, state?: open|closed = "open")`.
impl fmt::Display for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", Vec::from_iter(self.0.iter().map(Param::to_string)).join(", "))
    }
}

impl Param {
    /// What is wrong with it as a plugin wrote it.
    fn fault(&self) -> Option<String> {
        let Self { name, schema, .. } = self;
        if !Values::parse([format!("{name}=")]).is_ok_and(|values| values.get(name).is_some()) {
            Some("needs a name of letters, digits, _, - or .".into())
        } else if !schema.is_object() {
            Some("is a description, or an object with a description and a type".into())
        } else if !schema["type"].is_null() && !TYPES.iter().any(|known| schema["type"] == *known) {
            Some(format!("needs a type of {}", TYPES.join(", ")))
        } else {
            let default = Some(&schema["default"]).filter(|default| !default.is_null())?;
            conform(default, schema).err().map(|needed| format!("needs a default that is {needed}"))
        }
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, schema, is_required } = self;
        let kind = match schema["enum"].as_array() {
            Some(choices) => Some(list(choices.iter().map(shown), 12, "other")),
            None => Some(types(schema).join(" or ")).filter(|kind| !["", "string"].contains(&&**kind)),
        };
        let description = schema["description"].as_str().map(|text| escape(&clip(text, 120)));
        let default = Some(&schema["default"]).filter(|it| !it.is_null()).map(|it| format!("default {}", shown(it)));
        let facts = Vec::from_iter([description, kind, default].into_iter().flatten());
        write!(f, "{}{}", plain(name), if *is_required { "" } else { "?" })?;
        if facts.is_empty() { Ok(()) } else { write!(f, ": {}", facts.join("; ")) }
    }
}

/// A name, which a page may have chosen, as a reply can hold it.
fn plain(name: &str) -> String {
    escape(&clip(name, 64))
}

fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| plain(&value.to_string()), |text| quote(text, 40))
}

/// The types that `schema` allows; none if it allows any.
fn types(schema: &Value) -> Vec<&'static str> {
    let named = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    TYPES.into_iter().chain(["null"]).filter(|known| named.iter().any(|name| name == known)).collect()
}

/// The value that a caller means by `text`: the text itself if that will do, and else what it says as JSON.
pub(super) fn read(text: &str, schema: &Value) -> Value {
    let (as_text, trimmed) = (Value::from(text), text.trim());
    if conform(&as_text, schema).is_ok() {
        return as_text;
    }
    let as_json = serde_json::from_str(trimmed).or_else(|_| trimmed.to_lowercase().parse().map(Value::Bool));
    as_json.ok().filter(|_| types(schema) != ["string"]).unwrap_or(as_text)
}

/// Says what `value` would have to be, if it does not fit `schema`.
pub(super) fn conform(value: &Value, schema: &Value) -> Result<(), String> {
    let is = |kind: &&str| match (*kind, value) {
        ("integer", Value::Number(number)) => number.as_f64().is_some_and(|number| number.fract() == 0.0),
        ("string", Value::String(_)) | ("number", Value::Number(_)) | ("boolean", Value::Bool(_)) => true,
        ("array", Value::Array(_)) | ("object", Value::Object(_)) | ("null", Value::Null) => true,
        _ => false,
    };
    let types = types(schema);
    if !types.is_empty() && !types.iter().any(is) {
        return Err(Vec::from_iter(types.into_iter().map(in_words)).join(" or "));
    }
    if let Some(choices) = schema["enum"].as_array().filter(|choices| !choices.contains(value)) {
        return Err(format!("one of {}", list(choices.iter().map(shown), 12, "other")));
    }
    let within = |size: f64, least: &str, most: &str, unit: &str| match (schema[least].as_f64(), schema[most].as_f64())
    {
        (Some(least), _) if size < least => Err(format!("at least {least}{unit}")),
        (_, Some(most)) if size > most => Err(format!("at most {most}{unit}")),
        _ => Ok(()),
    };
    match value {
        Value::Number(number) => within(number.as_f64().unwrap_or_default(), "minimum", "maximum", ""),
        Value::String(text) => within(text.chars().count() as f64, "minLength", "maxLength", " characters"),
        Value::Array(items) => items.iter().try_for_each(|item| {
            conform(item, &schema["items"]).map_err(|needed| format!("an array in which each item is {needed}"))
        }),
        Value::Object(fields) => {
            Params::of_schema(schema).0.iter().try_for_each(|Param { name, schema, is_required }| {
                let absent = || if *is_required { Err("given".into()) } else { Ok(()) };
                let checked = fields.get(name).map_or_else(absent, |field| conform(field, schema));
                checked.map_err(|needed| format!("an object whose {} is {needed}", plain(name)))
            })
        }
        Value::Bool(_) | Value::Null => Ok(()),
    }
}

fn in_words(kind: &str) -> &str {
    match kind {
        "string" => "text",
        "number" => "a number",
        "integer" => "a whole number",
        "boolean" => "true or false",
        "array" => "an array, in JSON",
        "object" => "an object, in JSON",
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn values_get_their_types_or_are_refused() {
        let params = Params::of_schema(&json!({
            "required": ["count"],
            "properties": {
                "count": { "type": "integer", "minimum": 1, "description": "how many\nhats" },
                "code": { "type": "string", "maxLength": 3 },
                "size": { "enum": ["S", "L"], "default": "S" },
                "gift": { "type": "boolean" },
                "to": { "type": "array", "items": { "type": "object", "required": ["city"], "properties": { "city": {} } } },
            },
        }));
        let calls: [&[&str]; 9] = [
            &["count= 2", "code=007", "gift=True"],
            &["count=1", r#"to=[{"city":"Lima"}]"#],
            &[],
            &["count=many"],
            &["count=0"],
            &["count=1", "code=1234"],
            &["count=1", "size=M"],
            &["count=1", "to=[{}]"],
            &["cuont=1"],
        ];
        let check = |pairs| match params.check(&Values::parse(pairs).unwrap()) {
            Ok(values) => json!(values).to_string(),
            Err(error) => error.to_string(),
        };
        expect![[r#"
            (count: how many hats; integer, code?, size?: "S" | "L"; default "S", gift?: boolean, to?: array)
            {"count":2,"code":"007","size":"S","gift":true}
            {"count":1,"size":"S","to":[{"city":"Lima"}]}
            count is missing
            count must be a whole number
            count must be at least 1
            code must be at most 3 characters
            size must be one of "S" | "L"
            to must be an array in which each item is an object whose city is given
            there is no parameter cuont"#]]
        .assert_eq(&format!("{params}\n{}", calls.map(check).join("\n")));
    }
}
