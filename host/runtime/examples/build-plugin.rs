//! Builds the plugin in the folder that is the first argument into the file that is the second.

use std::path::PathBuf;

fn main() -> Result<(), String> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [folder, output] = &paths[..] else { return Err("usage: build-plugin FOLDER OUTPUT".into()) };
    kashsearch_runtime::project::build(folder, Some(output)).map(drop).map_err(|error| error.to_string())
}
