//! Edits Codex's TOML configuration in place, keeping comments, order and layout.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::{Malformed, SERVER, is_dangling};

pub(super) fn add_server(text: &str, command: &str) -> Result<String, Malformed> {
    let mut document: DocumentMut = text.parse()?;
    let entry = table(table(document.as_table_mut(), "mcp_servers")?, SERVER)?;
    match entry.get("command") {
        Some(old) if old.as_str().is_some_and(is_dangling) => {}
        None if !entry.contains_key("url") => {}
        _ => return Ok(text.into()),
    }
    let slot = entry.entry("command").or_insert(value(command));
    if let Some(old) = slot.as_value_mut() {
        let comments = old.decor().clone();
        *old = command.into();
        *old.decor_mut() = comments;
    }
    entry.entry("args").or_insert(value(Array::from_iter(["serve"])));

    // The editor writes Unix line ends, whatever it read.
    let edited = document.to_string();
    Ok(if text.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited })
}

fn table<'a>(parent: &'a mut dyn TableLike, key: &'static str) -> Result<&'a mut dyn TableLike, Malformed> {
    if !parent.contains_key(key) {
        let mut new = Table::new();
        new.set_implicit(true);
        parent.insert(key, Item::Table(new));
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).ok_or(Malformed::Shape { key, expected: "a table" })
}
