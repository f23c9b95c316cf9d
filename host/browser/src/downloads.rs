//! Saves the downloads that were asked for in one folder, under names that are safe and that replace nothing.

mod allowance;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use kashsearch_page::secrets::Secrets;
use kashsearch_report::notice::Notice;
use kashsearch_text::escape::quote;
use rustc_hash::FxHashMap;
use serde::Deserialize;

pub(crate) use self::allowance::Allowance;
use self::allowance::Refusal;
use crate::{Options, create_private_folder};

const MAX_STEM: usize = 60;
const MAX_EXTENSION: usize = 12;
const MAX_URL: usize = 300;

/// Chrome saves each download under its id, and it is renamed once it is whole.
pub(crate) struct Downloads {
    folder: PathBuf,
    /// The most bytes in one file.
    limit: Option<u64>,
    secrets: Secrets,
    /// Those that have not ended, by id.
    open: FxHashMap<String, Download>,
    pub last_began: Option<Instant>,
}

struct Download {
    /// The name that it asks for, without any secret.
    name: String,
    is_limited: bool,
    /// Whether Chrome was told to cancel it. A small file may have been saved by then.
    is_refused: bool,
}

/// What Chrome reports of a download, as it begins or later.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Progress {
    pub guid: String,
    suggested_filename: Option<String>,
    #[serde(default)]
    url: String,
    state: Option<String>,
    #[serde(default)]
    total_bytes: f64,
    #[serde(default)]
    received_bytes: f64,
    file_path: Option<PathBuf>,
}

#[derive(Deserialize)]
pub(crate) struct DownloadId {
    pub guid: String,
}

/// What to do about a download's progress.
#[derive(Default)]
pub(crate) struct Decision {
    pub notice: Option<Notice>,
    pub cancels: bool,
}

impl Downloads {
    pub fn new(options: &Options, secrets: Secrets) -> Self {
        let (folder, limit) = (options.downloads.clone(), options.download_limit);
        Self { folder, limit, secrets, open: FxHashMap::default(), last_began: None }
    }

    /// The names of those that are wanted and have not finished.
    pub fn under_way(&self) -> impl Iterator<Item = &str> {
        self.open.values().filter(|download| !download.is_refused).map(|download| &*download.name)
    }

    pub fn knows(&self, id: &str) -> bool {
        self.open.contains_key(id)
    }

    /// Follows a download. One that begins without an `allowance` is held to no limit.
    pub fn observe(&mut self, progress: &Progress, allowance: Option<&mut Allowance>) -> Decision {
        match &progress.suggested_filename {
            Some(name) => self.begin(progress, name, allowance),
            None => self.advance(progress).unwrap_or_default(),
        }
    }

    fn begin(
        &mut self,
        Progress { guid, url, .. }: &Progress,
        name: &str,
        allowance: Option<&mut Allowance>,
    ) -> Decision {
        let (name, now, is_limited) = (self.secrets.redact_file_name(name), Instant::now(), allowance.is_some());
        self.last_began = Some(now);
        let refusal = allowance.and_then(|allowance| allowance.spend(now).err());
        let notice = refusal.filter(|refusal| *refusal != Refusal::Again).map(|refusal| {
            let advice = if url.starts_with("http") {
                format!("; to get it, navigate to {}", quote(url, MAX_URL))
            } else {
                String::new()
            };
            Notice::Note(format!(
                "the download of {}, and any after it, was refused: {refusal}{advice}",
                quote(&name, MAX_STEM)
            ))
        });
        if is_limited && refusal.is_none() {
            let _ = create_private_folder(&self.folder);
        }
        self.open.insert(guid.clone(), Download { name, is_limited, is_refused: refusal.is_some() });
        Decision { notice, cancels: refusal.is_some() }
    }

    fn advance(&mut self, progress: &Progress) -> Option<Decision> {
        let (download, mut decision) = (self.open.get_mut(&progress.guid)?, Decision::default());
        let size = progress.total_bytes.max(progress.received_bytes) as u64;
        if let Some(limit) = self.limit.filter(|limit| size > *limit && download.is_limited && !download.is_refused) {
            let name = quote(&download.name, MAX_STEM);
            let reason =
                format!("the download of {name} was refused: it is over --download-limit, {} MiB", limit >> 20);
            download.is_refused = true;
            decision = Decision { notice: Some(Notice::Note(reason)), cancels: true };
        }
        if progress.state.as_deref() != Some("inProgress") {
            let download = self.open.remove(&progress.guid)?;
            decision.notice = self.end(progress, download).or(decision.notice);
        }
        Some(decision)
    }

    fn end(&self, progress: &Progress, Download { name, is_refused, .. }: Download) -> Option<Notice> {
        let (file, is_complete) = (self.folder.join(&progress.guid), progress.state.as_deref() == Some("completed"));
        if is_refused {
            let _ = fs::remove_file(file);
            return None;
        }
        if is_complete && !file.exists() {
            return Some(saved_elsewhere(&name, progress.file_path.clone()));
        }
        let keep = || claim(&self.folder, &name).and_then(|path| fs::rename(&file, &path).map(|()| path));
        let saved = if is_complete { keep() } else { Err(io::Error::other("it was cut off")) };
        Some(saved.map_or_else(|error| failure(&name, &error), Notice::Download))
    }
}

pub(crate) fn failure(name: &str, error: &io::Error) -> Notice {
    Notice::Note(format!("the download of {} failed: {error}", quote(name, MAX_STEM)))
}

/// An attached browser saves files where its owner chose, perhaps on another machine.
fn saved_elsewhere(name: &str, path: Option<PathBuf>) -> Notice {
    let elsewhere = || Notice::Note(format!("the attached browser saved {} on its own machine", quote(name, MAX_STEM)));
    path.filter(|path| path.exists()).map_or_else(elsewhere, Notice::Download)
}

/// Creates an empty file in `folder` whose name is like `wanted` and was free.
pub(crate) fn claim(folder: &Path, wanted: &str) -> io::Result<PathBuf> {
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
