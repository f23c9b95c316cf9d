//! The compiler allows no circle between crates. This allows none between the top-level modules of a pure crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

const PURE: [&str; 9] = ["text", "page", "language", "widget", "resolve", "report", "read", "recording", "trace"];

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The source files at or under `path`, without those of tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().unwrap().to_str().unwrap().starts_with("test") {
        Vec::new()
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then(|| path.into()))
    }
}

/// The first name of each path in `code` that starts with `root`, and every name in braces right after it.
fn names_after(root: &str, code: &str) -> Vec<String> {
    let paths = Regex::new(&format!(r"(?m)^[^/\n]*?\b{root}(\w+|\{{[^;]*)")).unwrap();
    let names =
        |path: &str| path.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect::<Vec<_>>();
    paths.captures_iter(code).flat_map(|path| names(&path[1])).collect()
}

/// The top-level modules under `src` that each one uses, by their own names or by what `lib.rs` exports of them.
fn imports(src: &Path) -> Imports {
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let mut owners = BTreeMap::new();
    for module in Regex::new(r"mod (\w+);").unwrap().captures_iter(&lib).map(|it| it[1].to_owned()) {
        let exports = names_after(&format!("self::{module}::"), &lib);
        owners.extend(exports.into_iter().chain([module.clone()]).map(|name| (name, module.clone())));
    }
    owners.remove("");
    let mut imports = Imports::new();
    for file in sources(src) {
        let path = file.strip_prefix(src).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        let code = fs::read_to_string(&file).unwrap();
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let names = [names_after("crate::", code), names_after(&"super::".repeat(path.iter().count()), code)].concat();
        let used = names.iter().filter_map(|name| owners.get(name)).filter(|used| *used != module);
        imports.entry(module.into()).or_default().extend(used.cloned());
    }
    imports
}

/// What is left once every module that uses none of the others has been taken away, again and again.
fn circles(mut imports: Imports) -> Imports {
    while let Some((leaf, _)) = imports.iter().find(|(_, used)| !used.iter().any(|it| imports.contains_key(it))) {
        imports.remove(&leaf.clone());
    }
    imports
}

#[test]
fn no_circle_of_imports_crosses_a_top_level_module() {
    let host = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let found = PURE.map(|name| (name, circles(imports(&host.join(name).join("src")))));
    assert!(found.iter().all(|(_, circles)| circles.is_empty()), "{found:?}");
}

#[test]
fn a_circle_is_found_through_an_export_and_a_nested_module() {
    let src = tempfile::tempdir().unwrap();
    fs::create_dir(src.path().join("b")).unwrap();
    let files = [
        ("lib.rs", "mod a;\nmod b;\nmod c;\npub use self::a::Thing;"),
        ("a.rs", "use super::{b, c};"),
        ("b/inner.rs", "use crate::Thing;"),
        ("c.rs", "// crate::a"),
    ];
    files.iter().for_each(|(name, code)| fs::write(src.path().join(name), code).unwrap());
    assert_eq!(Vec::from_iter(circles(imports(src.path())).into_keys()), ["a", "b"]);
}
