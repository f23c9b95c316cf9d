//! The plugins that ship in the binary. `scripts/build-plugins` makes them.

use std::sync::Arc;

use include_dir::{Dir, File, include_dir};
use kashsearch_read::extract::Origin;

use crate::folder::is_plugin_file;
use crate::plugin::Plugin;
use crate::roster::Entry;
use crate::running::Running;
use crate::sandbox::Sandbox;

static DIST: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../plugins/dist");
const INTERPRETER: &str = "interpreter.wasm";

/// The binary of the JavaScript interpreter, which is no plugin by itself.
pub(crate) fn interpreter() -> &'static [u8] {
    DIST.get_file(INTERPRETER).map_or(&[], |file| file.contents())
}

/// A core module. It is no plugin, so it lies apart from them.
pub(crate) fn pdf_parser() -> &'static [u8] {
    DIST.get_file("parsers/pdf.wasm").map_or(&[], File::contents)
}

/// Each is compiled when it is first needed, since many sessions need none.
pub(crate) fn entries(sandbox: &Sandbox) -> Vec<Entry> {
    let running = |plugin| Running { plugin: Arc::new(plugin), previous: None, origin: Origin::Bundled };
    let binaries = DIST.files().filter(|file| is_plugin_file(file.path()) && file.path() != INTERPRETER);
    let loaded = binaries.map(|file| Plugin::new(sandbox, file.contents()).map(running));
    loaded.map(|loaded| Entry::new(None, loaded.clone().ok(), loaded.err())).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::path::Path;
    use std::process::Command;

    use sha2::{Digest, Sha256};

    use super::*;

    /// The same files as in `scripts/build-plugins`.
    const SOURCES: [&str; 7] =
        ["wit", "plugins", "sdk/rust/Cargo.toml", "sdk/rust/src", ":!plugins/dist", ":!plugins/examples", ":!*.md"];

    #[test]
    fn the_binaries_are_as_new_as_their_sources() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let mut git = Command::new("git");
        git.args(["ls-files", "--cached", "--others", "--exclude-standard"]).args(SOURCES).current_dir(&root);
        let listed = String::from_utf8(git.output().unwrap().stdout).unwrap();
        let digest = |path| Some(Sha256::digest(std::fs::read(root.join(path)).ok()?));
        let now: BTreeMap<_, _> = listed.lines().map(|path| (path, digest(path).map(|it| format!("{it:x}")))).collect();

        let noted = DIST.get_file("sources.sha256").unwrap().contents_utf8().unwrap().lines();
        let noted = noted.map(|line| line.split_once("  ").unwrap());
        let then: BTreeMap<_, _> = noted.map(|(digest, path)| (path, Some(digest.to_owned()))).collect();

        let changed = Vec::from_iter(now.keys().chain(then.keys()).filter(|path| now.get(*path) != then.get(*path)));
        assert!(changed.is_empty(), "run scripts/build-plugins, since these have changed: {changed:?}");
    }

    #[test]
    fn every_bundled_plugin_has_a_manifest() {
        let entries = entries(&Sandbox::new(None));
        assert!(!entries.is_empty());
        assert!(entries.iter().all(|entry| entry.problem().is_none()));
    }
}
