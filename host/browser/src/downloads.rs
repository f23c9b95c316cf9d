//! Saves downloads in one folder, under names that are safe and that replace nothing.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use kashsearch_report::notice::Notice;
use kashsearch_text::escape::quote;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::cdp::Event;

const MAX_STEM: usize = 60;
const MAX_EXTENSION: usize = 12;

/// Chrome saves each download under its id, and it is renamed once it is whole.
pub(crate) struct Downloads {
    folder: PathBuf,
    /// The name that each download under way asks for, by id.
    under_way: FxHashMap<String, String>,
    pub last_began: Option<Instant>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    guid: String,
    suggested_filename: Option<String>,
    state: Option<String>,
    file_path: Option<PathBuf>,
}

#[derive(Deserialize)]
pub(crate) struct DownloadId {
    pub guid: String,
}

impl Downloads {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, under_way: FxHashMap::default(), last_began: None }
    }

    /// The names of those that have not finished.
    pub fn under_way(&self) -> impl Iterator<Item = &str> {
        self.under_way.values().map(String::as_str)
    }

    pub fn is_under_way(&self, id: &str) -> bool {
        self.under_way.contains_key(id)
    }

    /// Follows a download, and tells of its end.
    pub fn observe(&mut self, event: &Event<'_>) -> Option<Notice> {
        let Progress { guid, suggested_filename, state, file_path } = event.read()?;
        if let Some(name) = suggested_filename {
            self.under_way.insert(guid, name);
            self.last_began = Some(Instant::now());
            return None;
        }
        let state = state.filter(|state| state != "inProgress")?;
        let name = self.under_way.remove(&guid)?;
        if state == "completed" && !self.folder.join(&guid).exists() {
            return Some(saved_elsewhere(&name, file_path));
        }
        let saved =
            if state == "completed" { self.keep(&guid, &name) } else { Err(io::Error::other("it was cut off")) };
        let failure = |error| Notice::Note(format!("the download of {} failed: {error}", quote(&name, MAX_STEM)));
        Some(saved.map_or_else(failure, Notice::Download))
    }

    fn keep(&self, id: &str, name: &str) -> io::Result<PathBuf> {
        let path = claim(&self.folder, name)?;
        fs::rename(self.folder.join(id), &path).map(|()| path)
    }
}

/// An attached browser saves files where its owner chose, perhaps on another machine.
fn saved_elsewhere(name: &str, path: Option<PathBuf>) -> Notice {
    let elsewhere = || Notice::Note(format!("the attached browser saved {} on its own machine", quote(name, MAX_STEM)));
    path.filter(|path| path.exists()).map_or_else(elsewhere, Notice::Download)
}

/// Creates an empty file in `folder` whose name is like `wanted` and was free.
fn claim(folder: &Path, wanted: &str) -> io::Result<PathBuf> {
    let safe = |part: &str, limit| -> String {
        let keep = |c: char| if c.is_alphanumeric() || matches!(c, '-' | '.') { c } else { '_' };
        part.trim_start_matches(['.', '-']).chars().take(limit).map(keep).collect()
    };
    let (stem, extension) = wanted.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((wanted, ""));
    let stem = Some(safe(stem, MAX_STEM)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "download".into());
    let extension = safe(extension, MAX_EXTENSION);
    let mut attempt = 1;
    loop {
        let name = if attempt == 1 { stem.clone() } else { format!("{stem}-{attempt}") };
        let path = folder.join(name).with_added_extension(&extension);
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|_| path),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_stay_in_the_folder_and_replace_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let claim = |name| super::claim(folder.path(), name).unwrap().strip_prefix(folder.path()).unwrap().to_owned();
        let names = ["q3.csv", "q3.csv", "../../a b$(c).sh", ".profile", "..", "été.tar.gz"].map(claim);
        let expected = ["q3.csv", "q3-2.csv", "_.._a_b__c_.sh", "profile", "download", "été.tar.gz"];
        assert_eq!(names, expected.map(std::path::PathBuf::from));
    }
}
