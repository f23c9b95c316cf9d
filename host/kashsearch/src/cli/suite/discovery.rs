//! Finds the flows of a folder.

use std::fs;
use std::path::{Path, PathBuf};

use kashsearch_recording::{MAX_BYTES, is_other_json};
use walkdir::{DirEntry, WalkDir};

use crate::folders::RECORDINGS;
use crate::{Error, RecordingError, Result, files};

/// The folder that `id` means. The name of a recording in `home` means that recording, and `./name` the folder.
pub(super) fn folder<'a>(id: &'a str, home: &Path) -> Option<&'a Path> {
    let id = id.trim();
    let is_recording = files::plain_name(id).is_ok() && home.join(RECORDINGS).join(id).with_extension("json").exists();
    Some(Path::new(id)).filter(|path| path.is_dir() && !is_recording)
}

/// The path of each flow in and under `folder` but `setup`, in order, and a note on each JSON file that is no flow.
pub(super) fn flows_in(folder: &Path, setup: Option<&str>) -> Result<(Vec<String>, Vec<String>)> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let setup = setup.and_then(|setup| dunce::canonicalize(setup.trim()).ok());
    let (mut flows, mut notes) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let unreadable = |error: walkdir::Error| RecordingError::File {
            path: error.path().map_or_else(|| folder.into(), PathBuf::from),
            cause: error.into(),
        };
        let path = entry.map_err(unreadable)?.into_path();
        let name = path.to_string_lossy().to_lowercase();
        let is_setup = || setup.is_some() && dunce::canonicalize(&path).ok() == setup;
        if !name.ends_with(".json") || name.ends_with(".secrets.json") || !path.is_file() || is_setup() {
            continue;
        }
        let is_small = path.metadata().is_ok_and(|file| file.len() <= MAX_BYTES);
        if is_small && fs::read(&path).is_ok_and(|bytes| is_other_json(&bytes)) {
            notes.push(format!("{} is no recording, and was passed over", path.display()));
        } else {
            flows.push(path.display().to_string());
        }
    }
    if flows.is_empty() {
        return Err(Error::Arguments(format!(
            "{} holds no flow to run; a flow is a .json recording",
            folder.display()
        )));
    }
    Ok((flows, notes))
}
