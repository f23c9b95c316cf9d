//! Edits JSON configurations in place, keeping comments, order and layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};

use super::{Malformed, SERVER, is_dangling};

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

pub(super) fn add_server(text: &str, command: &str) -> Result<String, Malformed> {
    edit(text, |root| {
        fill(&object(&object(root, "mcpServers")?, SERVER)?, command);
        Ok(())
    })
}

pub(super) fn add_vscode_server(text: &str, command: &str) -> Result<String, Malformed> {
    edit(text, |root| {
        let entry = object(&object(root, "servers")?, SERVER)?;
        if entry.properties().is_empty() {
            entry.append("type", "stdio".into());
        }
        fill(&entry, command);
        Ok(())
    })
}

/// Lets Claude Code start the server of `.mcp.json` without asking.
pub(super) fn approve_server(text: &str, _command: &str) -> Result<String, Malformed> {
    let is_ours = |name: &CstNode| string(name).is_some_and(|name| name == SERVER);
    edit(text, |root| {
        let key = "enabledMcpjsonServers";
        let enabled = root.array_value_or_create(key).ok_or(Malformed::Shape { key, expected: "a list" })?;
        if !enabled.elements().iter().any(is_ours) {
            enabled.append(SERVER.into());
        }
        // A refusal outranks an approval.
        let disabled = root.array_value("disabledMcpjsonServers").map(|list| list.elements());
        disabled.into_iter().flatten().filter(is_ours).for_each(CstNode::remove);
        Ok(())
    })
}

fn edit(text: &str, change: impl FnOnce(&CstObject) -> Result<(), Malformed>) -> Result<String, Malformed> {
    let document = CstRootNode::parse(text, &SYNTAX)?;
    let root = document.object_value_or_create();
    change(&root.ok_or(Malformed::Shape { key: "the top level", expected: "an object" })?)?;
    Ok(document.to_string())
}

fn fill(entry: &CstObject, command: &str) {
    match entry.get("command") {
        Some(old) if old.value().as_ref().and_then(string).is_some_and(|old| is_dangling(&old)) => {
            old.set_value(command.into());
        }
        None if ["url", "httpUrl"].iter().all(|key| entry.get(key).is_none()) => {
            entry.append("command", command.into());
            if entry.get("args").is_none() {
                entry.append("args", CstInputValue::Array(vec!["serve".into()]));
            }
        }
        _ => {}
    }
}

fn object(parent: &CstObject, key: &'static str) -> Result<CstObject, Malformed> {
    parent.object_value_or_create(key).ok_or(Malformed::Shape { key, expected: "an object" })
}

fn string(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}
