//! The tools' schemas, derived from [`Command`], and the reading of a call in JSON against them.
//!
//! Schemas are flat and use only the plainest types, since that is all that every client accepts.

use std::any::TypeId;
use std::sync::LazyLock;

use clap::{Arg, ArgAction, Subcommand};
use kashsearch_text::escape::quote;
use serde_json::{Map, Value, json};

use crate::{Command, Error, Result};

type JsonObject = Map<String, Value>;

pub(crate) static SIGNATURES: LazyLock<Vec<Signature>> =
    LazyLock::new(|| Command::augment_subcommands(clap::Command::new("")).get_subcommands().map(signature).collect());

/// How a tool is called.
pub(crate) struct Signature {
    pub name: String,
    pub description: String,
    /// The JSON schema of its arguments.
    pub input: JsonObject,
}

impl Signature {
    /// That of the tool called `name`.
    pub fn of(name: &str) -> Result<&'static Self> {
        SIGNATURES.iter().find(|tool| tool.name == name).ok_or_else(|| {
            let names: Vec<_> = SIGNATURES.iter().map(|tool| &*tool.name).collect();
            Error::Arguments(format!("there is no tool {}; use {}", quote(name, 40), names.join(", ")))
        })
    }
}

fn signature(command: &clap::Command) -> Signature {
    let name = |argument: &Arg| argument.get_id().to_string();
    let properties: JsonObject = command.get_arguments().map(|argument| (name(argument), schema(argument))).collect();
    let required: Vec<_> = command.get_arguments().filter(|argument| argument.is_required_set()).map(name).collect();
    let mut input = JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    input.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    let description = command.get_about().map(ToString::to_string).unwrap_or_default();
    Signature { name: command.get_name().replace('-', "_"), description, input }
}

fn schema(argument: &Arg) -> Value {
    let choices: Vec<_> = argument.get_possible_values().iter().map(|choice| choice.get_name().to_owned()).collect();
    let integers = [TypeId::of::<u16>(), TypeId::of::<u32>(), TypeId::of::<u64>(), TypeId::of::<usize>()];
    if matches!(argument.get_action(), ArgAction::Append) {
        json!({ "type": "array", "items": { "type": "string" } })
    } else if integers.iter().any(|integer| argument.get_value_parser().type_id() == *integer) {
        json!({ "type": "integer" })
    } else if choices.is_empty() {
        json!({ "type": "string" })
    } else {
        json!({ "type": "string", "enum": choices })
    }
}

impl Command {
    /// The command that a call stands for.
    pub(crate) fn from_call(name: &str, arguments: JsonObject) -> Result<Self> {
        let properties = &Signature::of(name)?.input["properties"];
        let refuse = |fault: String| {
            let names: Vec<_> = properties.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
            let taken = if names.is_empty() { "no arguments".into() } else { names.join(", ") };
            Error::Arguments(format!("{fault}; {name} takes {taken}"))
        };
        let mut call = JsonObject::from_iter([("tool".into(), name.into())]);
        for (key, value) in arguments.into_iter().filter(|(_, value)| !value.is_null()) {
            let kind = properties[&key]["type"]
                .as_str()
                .ok_or_else(|| refuse(format!("unknown argument {}", quote(&key, 40))))?;
            let value = coerce(value, kind).map_err(|needed| refuse(format!("{key} must be {needed}")))?;
            call.insert(key, value);
        }
        serde_json::from_value(call.into())
            .map_err(|error| refuse(kashsearch_text::clip(&error.to_string(), 120).into()))
    }
}

/// `value` as the type that its schema names, if it can mean only one such. Models often quote numbers.
fn coerce(value: Value, kind: &str) -> Result<Value, &'static str> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match (kind, value) {
        ("integer", value) => text(&value).trim().parse::<u64>().map(Value::from).map_err(|_| "a whole number from 0"),
        ("array", Value::Array(items)) if items.iter().all(Value::is_string) => Ok(items.into()),
        ("array", Value::Object(named)) => Ok(named
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| format!("{name}={}", text(value)))
            .collect()),
        ("array", Value::String(item)) => {
            Ok(serde_json::from_str::<Vec<String>>(&item).unwrap_or_else(|_| vec![item]).into())
        }
        ("array", _) => Err("a list of strings"),
        (_, value @ Value::String(_)) => Ok(value),
        (_, value) => Ok(value.to_string().into()),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn calls_are_read_leniently_and_refused_with_the_cause() {
        let calls = [
            ("switch_tab", json!({ "tabId": " 2" })),
            ("act", json!({ "intent": "fill A with {{a}}", "values": { "a": 1, "b": null } })),
            ("act", json!({ "intent": "reload", "values": null })),
            ("switch_tab", json!({ "tabId": -1 })),
            ("navigate", json!({ "address": "x" })),
            ("navigate", json!({})),
            ("back", json!({ "steps": 2 })),
        ];
        let read = |(name, arguments): (&str, Value)| match Command::from_call(
            name,
            serde_json::from_value(arguments).unwrap(),
        ) {
            Ok(command) => format!("{command:?}"),
            Err(error) => error.to_string(),
        };
        expect![[r#"
            SwitchTab { tab: 2 }
            Act { intent: "fill A with {{a}}", values: ["a=1"], show: None }
            Act { intent: "reload", values: [], show: None }
            tabId must be a whole number from 0; switch_tab takes tabId
            unknown argument "address"; navigate takes url
            missing field `url`; navigate takes url
            unknown argument "steps"; back takes no arguments"#]]
        .assert_eq(&calls.map(read).join("\n"));
    }
}
