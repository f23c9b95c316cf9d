//! The files by which clients and the MCP registry find KashSearch say what Cargo's manifest says.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

const NAME: &str = env!("CARGO_PKG_NAME");
const VERSION: &str = env!("CARGO_PKG_VERSION");
const DESCRIPTION: &str = env!("CARGO_PKG_DESCRIPTION");

fn read(file: &str) -> Value {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    serde_json::from_str(&fs::read_to_string(root.join(file)).unwrap()).unwrap()
}

#[test]
fn the_plugin_and_the_extension_start_this_version() {
    for file in [".claude-plugin/plugin.json", "gemini-extension.json"] {
        let manifest = read(file);
        assert_eq!(
            ["name", "version", "description"].map(|key| &manifest[key]),
            [NAME, VERSION, DESCRIPTION],
            "{file}"
        );
        assert_eq!(manifest["mcpServers"], json!({ NAME: { "command": NAME, "args": ["serve"] } }), "{file}");
    }
    assert_eq!(read(".claude-plugin/marketplace.json")["plugins"], json!([{ "name": NAME, "source": "./" }]));
}

#[test]
fn the_registrys_entry_names_this_version_of_the_npm_package() {
    let server = read("server.json");
    let package = &server["packages"][0];
    assert_eq!(server["name"].as_str().unwrap().split_once('/').unwrap().1, NAME);
    assert_eq!([&server["version"], &server["description"]], [VERSION, DESCRIPTION]);
    assert_eq!([&package["identifier"], &package["version"]], [NAME, VERSION]);
    // The registry refuses a longer one.
    assert!(DESCRIPTION.chars().count() <= 100);
}
