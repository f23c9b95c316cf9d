//! Edits JSON configurations in place, keeping comments, order and layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde::Deserialize;
use serde_json::Value;

use super::entry::{Entry, Launch};
use super::{Malformed, Registered};

const APPROVED: &str = "enabledMcpjsonServers";
const APPROVES_ALL: &str = "enableAllProjectMcpServers";

/// What a client accepts beyond JSON. It ignores or refuses a file with any other looseness.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Strict,
    Comments,
    CommentsAndTrailingCommas,
}

impl Syntax {
    fn options(self) -> ParseOptions {
        ParseOptions {
            allow_comments: self != Self::Strict,
            allow_trailing_commas: self == Self::CommentsAndTrailingCommas,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        }
    }
}

/// How one client's file differs from another's.
pub(super) struct Dialect {
    pub syntax: Syntax,
    /// The object that holds the entries.
    pub list: &'static str,
    /// The `type` of a new entry, if it needs one.
    pub transport: Option<&'static str>,
    /// The `type` without which an entry that has an address is skipped.
    pub remote_transport: Option<&'static str>,
    /// What comes before the name in `${NAME}`, which stands for a variable of the client's.
    pub variable_prefix: &'static str,
    /// Whether an entry is skipped unless all its variables are strings.
    pub needs_strings: bool,
}

/// The text with a working entry, and that entry.
pub(super) fn add_server(text: &str, dialect: &Dialect, launch: &Launch) -> Result<(String, Registered), Malformed> {
    let Dialect { syntax, list, transport, remote_transport, variable_prefix, needs_strings } = *dialect;
    let (document, root) = parse(text, syntax)?;
    let servers = object(&root, list)?;
    let whole = self::read(text, syntax)?;
    let entries = whole[list].as_object().into_iter().flatten();
    let read = |(name, entry): (&String, &Value)| (name.clone(), Entry::deserialize(entry).ok());
    let (name, old) = launch.find(entries.map(read).collect())?;
    if needs_strings {
        old.check_variables()?;
    }
    let (new, entry) = (launch.mend(&old)?, object(&servers, &name)?);

    let set = |key, value: CstInputValue| match entry.get(key) {
        Some(property) => property.set_value(value),
        None => drop(entry.append(key, value)),
    };
    if let Some(transport) = transport.filter(|_| entry.properties().is_empty()) {
        set("type", transport.into());
    }
    if let Some(transport) = remote_transport.filter(|_| old.url.is_some() && entry.get("type").is_none()) {
        set("type", transport.into());
    }
    if old.url.is_none() && whole[list][&name].get("type").is_some_and(|transport| transport != "stdio") {
        set("type", "stdio".into());
    }
    let registered = Registered::new(name, &new);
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
    Ok((document.to_string(), registered))
}

/// Whether these settings of Claude Code's let it start the server called `name` without asking.
pub(super) fn approves(settings: &Value, name: &str) -> bool {
    settings[APPROVES_ALL] == true || lists(&settings[APPROVED], name)
}

/// Adds the server called `name` to those that Claude Code starts without asking, unless the person's `own` settings
/// and these approve it between them.
pub(super) fn approve_server(text: &str, name: &str, own: &Value) -> Result<String, Malformed> {
    let (shared, (document, root)) = (read(text, Syntax::Strict)?, parse(text, Syntax::Strict)?);
    let approves_all = own[APPROVES_ALL].as_bool().unwrap_or(shared[APPROVES_ALL] == true);
    if !approves_all && !lists(&own[APPROVED], name) && !lists(&shared[APPROVED], name) {
        let approved = root.array_value_or_create(APPROVED);
        approved.ok_or(Malformed::Shape { key: APPROVED.into(), expected: "a list" })?.append(name.into());
    }
    lift_refusal(&document.to_string(), name)
}

/// Takes the server called `name` off those that Claude Code refuses. A refusal in any file outranks every approval.
pub(super) fn lift_refusal(text: &str, name: &str) -> Result<String, Malformed> {
    let document = CstRootNode::parse(text, &Syntax::Strict.options())?;
    let refused = document.object_value().and_then(|root| root.array_value("disabledMcpjsonServers"));
    let is_ours = |listed: &CstNode| string(listed).is_some_and(|listed| listed == name);
    refused.into_iter().flat_map(|list| list.elements()).filter(is_ours).for_each(CstNode::remove);
    Ok(document.to_string())
}

/// Whether `list` is a list that holds `name`.
pub(super) fn lists(list: &Value, name: &str) -> bool {
    list.as_array().is_some_and(|list| list.iter().any(|listed| listed == name))
}

pub(super) fn read(text: &str, syntax: Syntax) -> Result<Value, Malformed> {
    Ok(jsonc_parser::parse_to_serde_value::<Option<Value>>(text, &syntax.options())?.unwrap_or_default())
}

fn parse(text: &str, syntax: Syntax) -> Result<(CstRootNode, CstObject), Malformed> {
    let document = CstRootNode::parse(text, &syntax.options())?;
    let root = document.object_value_or_create();
    Ok((document, root.ok_or(Malformed::Shape { key: "the top level".into(), expected: "an object" })?))
}

fn object(parent: &CstObject, key: &str) -> Result<CstObject, Malformed> {
    parent.object_value_or_create(key).ok_or(Malformed::Shape { key: key.into(), expected: "an object" })
}

fn string(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}
