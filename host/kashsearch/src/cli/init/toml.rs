//! Edits Codex's TOML configuration in place, keeping comments, order and layout.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::entry::{Entry, Launch};
use super::{Malformed, Registered};

const ENABLED: &str = "enabled";
const PASSED: &str = "env_vars";

/// The text with a working entry, and that entry.
pub(super) fn add_server(text: &str, launch: &Launch) -> Result<(String, Registered), Malformed> {
    let mut document: DocumentMut = text.parse()?;
    let servers = table(document.as_table_mut(), "mcp_servers")?;
    let read = |entry: &Item| Entry::deserialize(entry.clone().into_value().ok()?.into_deserializer()).ok();
    let (name, old) = launch.find(servers.iter().map(|(name, entry)| (name.into(), read(entry))).collect())?;
    old.check_variables()?;
    let (new, entry) = (launch.mend(&old)?, table(servers, &name)?);
    // Codex gives a server only the variables that its entry sets, or lists by name.
    let is_passed = |variable: &&String| {
        let listed = entry.get(PASSED).and_then(Item::as_array).into_iter().flatten();
        listed.filter_map(Value::as_str).any(|listed| listed == *variable) || old.env.contains_key(*variable)
    };
    let variables: BTreeSet<_> = launch.variables().iter().chain(&launch.inherited).collect();
    let unlisted = Vec::from_iter(variables.into_iter().filter(|variable| old.url.is_none() && !is_passed(variable)));
    let is_disabled = entry.get(ENABLED).and_then(Item::as_bool) == Some(false);
    let registered = Registered::new(name, &new);
    if new == old && unlisted.is_empty() && !is_disabled {
        return Ok((text.into(), registered));
    }
    if is_disabled {
        set(entry, ENABLED, true.into());
    }
    if let Some(command) = new.command.filter(|command| Some(command) != old.command.as_ref()) {
        set(entry, "command", command.into());
    }
    if new.args != old.args {
        set(entry, "args", Array::from_iter(new.args).into());
    }
    if !unlisted.is_empty() {
        let passed = entry.entry(PASSED).or_insert(toml_edit::value(Array::new())).as_array_mut();
        passed.ok_or(Malformed::Shape { key: PASSED.into(), expected: "a list" })?.extend(unlisted);
    }

    // The editor writes Unix line ends, whatever it read.
    let edited = document.to_string();
    Ok((if text.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited }, registered))
}

/// Keeps the comments around the old value.
fn set(entry: &mut dyn TableLike, key: &str, mut value: Value) {
    match entry.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(entry.insert(key, value.into())),
    }
}

fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike, Malformed> {
    if !parent.contains_key(key) {
        let mut new = Table::new();
        new.set_implicit(true);
        parent.insert(key, Item::Table(new));
    }
    parent
        .get_mut(key)
        .and_then(Item::as_table_like_mut)
        .ok_or(Malformed::Shape { key: key.into(), expected: "a table" })
}
