//! Edits JSON configurations in place, keeping comments, order and layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde::Deserialize;
use serde_json::Value;

use super::Malformed;
use super::entry::{Entry, Launch};

/// Comments and trailing commas are common in these files. A client would refuse any other looseness.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// How one client's file differs from another's.
pub(super) struct Dialect {
    /// The object that holds the entries.
    pub list: &'static str,
    /// The `type` of a new entry, if it needs one.
    pub transport: Option<&'static str>,
    /// What comes before the name in `${NAME}`, which stands for a variable of the client's.
    pub variable_prefix: &'static str,
}

/// The text with a working entry, and that entry's name.
pub(super) fn add_server(text: &str, dialect: &Dialect, launch: &Launch) -> Result<(String, String), Malformed> {
    let Dialect { list, transport, variable_prefix } = *dialect;
    let (document, root) = parse(text)?;
    let servers = object(&root, list)?;
    let whole: Option<Value> = jsonc_parser::parse_to_serde_value(text, &SYNTAX)?;
    let entries = whole.iter().filter_map(|whole| whole[list].as_object()).flatten();
    let read = |(name, entry): (&String, &Value)| (name.clone(), Entry::deserialize(entry).ok());
    let (name, old) = launch.find(entries.map(read).collect())?;
    let (new, entry) = (launch.mend(&old)?, object(&servers, &name)?);

    let set = |key, value: CstInputValue| match entry.get(key) {
        Some(property) => property.set_value(value),
        None => drop(entry.append(key, value)),
    };
    if let Some(transport) = transport.filter(|_| entry.properties().is_empty()) {
        set("type", transport.into());
    }
    if let Some(command) = new.command.filter(|command| Some(command) != old.command.as_ref()) {
        set("command", command.into());
    }
    if new.args != old.args {
        set("args", new.args.into());
    }
    for variable in launch.variables().iter().filter(|_| old.url.is_none()) {
        let env = object(&entry, "env")?;
        if env.get(variable).is_none() {
            env.append(variable, format!("${{{variable_prefix}{variable}}}").into());
        }
    }
    Ok((document.to_string(), name))
}

/// Lets Claude Code start the server called `name` without asking.
pub(super) fn approve_server(text: &str, name: &str) -> Result<String, Malformed> {
    let (document, root) = parse(text)?;
    let is_ours = |listed: &CstNode| string(listed).is_some_and(|listed| listed == name);
    let approves_all = root.get("enableAllProjectMcpServers").and_then(|all| all.value()?.as_boolean_lit());
    if !approves_all.is_some_and(|all| all.value()) {
        let key = "enabledMcpjsonServers";
        let enabled =
            root.array_value_or_create(key).ok_or(Malformed::Shape { key: key.into(), expected: "a list" })?;
        if !enabled.elements().iter().any(is_ours) {
            enabled.append(name.into());
        }
    }
    // A refusal outranks an approval.
    let disabled = root.array_value("disabledMcpjsonServers").map(|list| list.elements());
    disabled.into_iter().flatten().filter(is_ours).for_each(CstNode::remove);
    Ok(document.to_string())
}

fn parse(text: &str) -> Result<(CstRootNode, CstObject), Malformed> {
    let document = CstRootNode::parse(text, &SYNTAX)?;
    let root = document.object_value_or_create();
    Ok((document, root.ok_or(Malformed::Shape { key: "the top level".into(), expected: "an object" })?))
}

fn object(parent: &CstObject, key: &str) -> Result<CstObject, Malformed> {
    parent.object_value_or_create(key).ok_or(Malformed::Shape { key: key.into(), expected: "an object" })
}

fn string(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}
