//! What replies that hold data have in common.

use serde_json::Value;

/// The most tokens that one reply of data takes.
pub const BUDGET: usize = 2400;

/// A record of those `fields` that say something: not null, false or empty.
pub fn record<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let is_telling = |value: &Value| match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(list) => !list.is_empty(),
        other => !matches!(other, Value::Null | Value::Bool(false)),
    };
    Value::Object(fields.into_iter().filter(|(_, value)| is_telling(value)).map(|(k, v)| (k.to_owned(), v)).collect())
}
