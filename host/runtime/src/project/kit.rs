//! The embedded SDKs, templates and interface, and where each goes in a plugin's folder.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::{Language, ProjectError, write};
use crate::manifest::{Kind, Manifest};

/// The folder within a plugin's that holds the SDK and whatever else a build makes. It is laid out as the repository is.
pub(super) const FOLDER: &str = ".kashsearch";
/// The version of the interface in `wit/`.
pub(super) const VERSION: &str = "1.1.0";
/// The name of the world that is made for each plugin, of the kinds that it is.
pub(super) const WORLD: &str = "this-plugin";

static WIT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../wit");
static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk/templates");
static RUST: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk/rust/src");
static JAVASCRIPT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk/js");
static PYTHON: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk/python");
const RUST_MANIFEST: &str = include_str!("../../../../sdk/rust/Cargo.toml");

/// Writes the interface and the SDK for `language` into the plugin's `folder`.
pub(super) fn unpack_sdk(folder: &Path, language: Language) -> Result<(), ProjectError> {
    let kit = folder.join(FOLDER);
    let unpack = |files: &Dir<'_>, to: &str| {
        files.files().try_for_each(|file| write(&kit.join(to).join(file.path()), file.contents()))
    };
    write(&kit.join(".gitignore"), b"*\n")?;
    unpack(&WIT, "wit")?;
    match language {
        Language::Rust => {
            let standalone = RUST_MANIFEST.split_inclusive('\n').filter(|line| !line.starts_with("workspace ="));
            write(&kit.join("sdk/rust/Cargo.toml"), String::from_iter(standalone).as_bytes())?;
            unpack(&RUST, "sdk/rust/src")
        }
        Language::JavaScript => unpack(&JAVASCRIPT, "sdk/js"),
        Language::Python => unpack(&PYTHON, "sdk/python"),
    }
}

/// The source of a module of the JavaScript SDK.
pub(crate) fn javascript_module(name: &str) -> Option<&'static str> {
    JAVASCRIPT.get_file(name)?.contents_utf8()
}

/// The `plugin.toml` of a new plugin.
pub(super) fn manifest(kind: Kind, name: &str) -> String {
    template(&format!("{kind}.toml"), name)
}

/// Writes the source of a new plugin. A template that tools would take for one of this repository's own ends in `.in`.
pub(super) fn write_template(folder: &Path, language: Language, kind: Kind, name: &str) -> Result<(), ProjectError> {
    let (source, extension, settings) = match language {
        Language::Rust => ("src/lib", "rs", "Cargo.toml"),
        Language::JavaScript => (name, "js", "jsconfig.json"),
        Language::Python => ("plugin", "py", "pyproject.toml"),
    };
    let files = [
        (format!("{source}.{extension}"), format!("{kind}.{extension}")),
        (settings.to_owned(), format!("{settings}.in")),
        (".gitignore".to_owned(), "gitignore.in".to_owned()),
    ];
    files.iter().try_for_each(|(to, from)| write(&folder.join(to), template(from, name).as_bytes()))
}

/// The whole interface with the plugin's own world, as one file, which may declare its package only once.
pub(super) fn wit(manifest: &Manifest) -> String {
    let lines = WIT.files().filter_map(|file| file.contents_utf8()).flat_map(str::lines);
    let (packages, rest): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("package "));
    let includes = String::from_iter(manifest.kinds().map(|kind| format!("include {kind}-plugin; ")));
    let world = format!("world {WORLD} {{ {includes}}}");
    Vec::from_iter(packages.into_iter().take(1).chain(rest).chain([&*world])).join("\n")
}

fn template(file: &str, name: &str) -> String {
    TEMPLATES.get_file(file).and_then(|file| file.contents_utf8()).unwrap_or_default().replace("{{name}}", name)
}
