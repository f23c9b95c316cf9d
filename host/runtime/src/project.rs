//! A plugin's source folder: making a new one, and building it.
//!
//! The SDKs and `wit/` are embedded, and unpacked into the folder, so nothing has to come from a registry but the
//! toolchains themselves.

mod component;
pub(crate) mod kit;
mod toolchain;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fs, io};

use serde_json::Value;
use wasmparser::Parser;

use crate::error::LoadError;
use crate::manifest::{self, Kind, Manifest, ManifestError};
use crate::{Plugin, Sandbox, binary, installed};

pub(crate) const MANIFEST: &str = "plugin.toml";

/// A language that has an SDK.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Built with cargo.
    Rust,
    /// JavaScript, which runs as it is. With TypeScript or imports, it is built with jco.
    JavaScript,
    /// Built with componentize-py.
    Python,
}

impl FromStr for Language {
    type Err = ProjectError;

    fn from_str(name: &str) -> Result<Self, ProjectError> {
        match name.trim().to_lowercase().as_str() {
            "rust" | "rs" => Ok(Self::Rust),
            "js" | "javascript" => Ok(Self::JavaScript),
            "python" | "py" => Ok(Self::Python),
            _ => Err(ProjectError::UnknownLanguage),
        }
    }
}

/// Why a plugin was not made or built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProjectError {
    /// No SDK is for that language.
    #[error("there are SDKs for rust, js and python")]
    UnknownLanguage,
    /// A new plugin cannot have that name.
    #[error(transparent)]
    Name(ManifestError),
    /// A new plugin's folder is taken.
    #[error("{} already exists; choose another name", .0.display())]
    Exists(PathBuf),
    /// The folder is not a plugin's.
    #[error("{} has no {MANIFEST}; `kashsearch plugin new NAME --lang rust` makes a folder to start from", .0.display())]
    NoManifest(PathBuf),
    /// Its `plugin.toml` is not valid.
    #[error("{MANIFEST} is wrong: {0}")]
    Manifest(#[from] ManifestError),
    /// The folder has nothing to build.
    #[error("{} has no Cargo.toml, plugin.js, plugin.ts or plugin.py, and {MANIFEST} names no `wasm` file", .0.display())]
    NoSource(PathBuf),
    /// A toolchain is not installed.
    #[error("{tool} is missing; install it with: {install}")]
    MissingTool {
        /// What is missing.
        tool: &'static str,
        /// The command that installs it.
        install: &'static str,
    },
    /// A toolchain rejected the source, and has said why on stderr.
    #[error("{0} failed; its messages are above")]
    ToolFailed(&'static str),
    /// Cargo built nothing that could become a plugin.
    #[error("cargo built no .wasm file; Cargo.toml needs crate-type = [\"cdylib\"] in [lib]")]
    NoLibrary,
    /// What was built is no plugin.
    #[error("the plugin was not built: {0}")]
    Unfit(#[from] LoadError),
    /// A file could not be read or written.
    #[error("{}: {error}", .path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        error: io::Error,
    },
}

/// Makes `folder`, with the source of a plugin that is named after it and builds as it is. Gives what is to be run:
/// the file of a plugin in JavaScript, and none for one that has to be built first.
pub fn create(folder: &Path, language: Language, kind: Kind) -> Result<Option<PathBuf>, ProjectError> {
    let name = name_of(folder);
    manifest::check_name(&name).map_err(ProjectError::Name)?;
    let written = kit::manifest(kind, &name);
    parse(&written)?;
    if folder.exists() {
        return Err(ProjectError::Exists(folder.to_owned()));
    }
    let is_one_file = language == Language::JavaScript;
    if !is_one_file {
        write(&folder.join(MANIFEST), written.as_bytes())?;
    }
    kit::write_template(folder, language, kind, &name)?;
    kit::unpack_sdk(folder, language)?;
    Ok(is_one_file.then(|| folder.join(format!("{name}.js"))))
}

/// Builds the plugin in `folder` into `output`, or else into `NAME.wasm` there, and gives that path. This blocks.
///
/// The toolchain's progress and messages go to stderr.
pub fn build(sandbox: &Sandbox, folder: &Path, output: Option<&Path>) -> Result<(Manifest, PathBuf), ProjectError> {
    let (path, one_file) = (folder.join(MANIFEST), folder.join(format!("{}.js", name_of(folder))));
    let (manifest, prebuilt) = if path.exists() {
        parse(&fs::read_to_string(&path).map_err(at(&path))?)?
    } else if one_file.exists() {
        (Plugin::load(sandbox, &one_file)?.manifest().clone(), None)
    } else {
        return Err(ProjectError::NoManifest(folder.to_owned()));
    };
    let built = match prebuilt {
        Some(file) => folder.join(file),
        None => toolchain::compile(folder, &manifest)?,
    };
    let mut wasm = fs::read(&built).map_err(at(&built))?;
    if Parser::is_core_wasm(&wasm) {
        wasm = component::wrap(wasm, &manifest)?;
    }
    let plugin = binary::with_manifest(&wasm, &manifest)?;
    binary::inspect(&plugin)?;

    let file = format!("{}.wasm", manifest.name());
    let output = match output {
        Some(output) if output.is_dir() => output.join(file),
        Some(output) => output.to_owned(),
        None => folder.join(file),
    };
    write(&output, &plugin)?;
    Ok((manifest, output))
}

/// The manifest in a `plugin.toml`, and the file that it names as built by some other toolchain.
fn parse(toml: &str) -> Result<(Manifest, Option<PathBuf>), ManifestError> {
    let syntax = |error: &dyn std::error::Error| ManifestError::Syntax(error.to_string().trim_end().to_owned());
    let mut written: serde_json::Map<String, Value> = toml_edit::de::from_str(toml).map_err(|error| syntax(&error))?;
    let prebuilt = serde_json::from_value(written.remove("wasm").into()).map_err(|error| syntax(&error))?;
    Ok((Manifest::from_written(&written.into())?, prebuilt))
}

/// The name of the plugin that a folder is named after.
fn name_of(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    folder.file_name().unwrap_or_default().to_string_lossy().trim().to_lowercase()
}

/// Leaves a file alone that is as it should be, so that neither cargo nor a running server sees a change.
fn write(path: &Path, content: &[u8]) -> Result<(), ProjectError> {
    if fs::read(path).is_ok_and(|present| present == content) {
        return Ok(());
    }
    installed::write_whole(path, content).map_err(at(path))
}

fn at(path: &Path) -> impl Fn(io::Error) -> ProjectError {
    |error| ProjectError::Io { path: path.to_owned(), error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_is_read_as_editors_save_it() {
        let clean = parse("name = \"jobs\"\n[extractor]\n").unwrap();
        assert_eq!(parse("\u{feff}name = \"jobs\"  \r\n\r\n[extractor]\r\n").unwrap(), clean);
    }

    #[test]
    fn a_new_plugin_never_overwrites_a_folder() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("jobs");
        create(&folder, Language::Python, Kind::Stage).unwrap();
        assert!(matches!(create(&folder, Language::Rust, Kind::Extractor), Err(ProjectError::Exists(_))));
        assert!(!folder.join("Cargo.toml").exists());
    }

    #[test]
    fn a_bad_name_leaves_nothing_behind() {
        let parent = tempfile::tempdir().unwrap();
        for name in ["my \"jobs\"", "1st", "fuzzy"] {
            assert!(create(&parent.path().join(name), Language::Rust, Kind::Stage).is_err(), "{name}");
        }
        assert_eq!(parent.path().read_dir().unwrap().count(), 0);
    }
}
