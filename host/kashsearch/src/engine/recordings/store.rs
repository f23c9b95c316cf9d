//! Recordings on disk. `NAME.json` can be shared; `NAME.secrets.json` beside it holds its passwords.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kashsearch_browser::create_private_folder;
use kashsearch_recording::{Defaults, FormatError, MAX_BYTES, Recording, Repair, decode, repaired};
use kashsearch_text::escape::quote;
use kashsearch_text::list;
use serde_json::{Value, json};

use super::backup::Backup;
use crate::RecordingError;
use crate::engine::session::Session;
use crate::files::{self, Access};
use crate::folders::{Folders, RECORDINGS};

type Result<T> = std::result::Result<T, RecordingError>;

pub(in crate::engine) struct Store {
    folder: PathBuf,
    folders: Folders,
}

/// A recording that has been read. Its passwords are among its values.
pub(in crate::engine) struct Loaded {
    pub path: PathBuf,
    pub recording: Recording,
}

impl Store {
    pub fn new(session: &Session) -> Self {
        Self { folder: session.config.home().join(RECORDINGS), folders: session.folders.clone() }
    }

    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let name = files::plain_name(name).map_err(|rule| RecordingError::Name { name: quote(name, 40), rule })?;
        Ok(self.folder.join(name).with_extension("json"))
    }

    /// `name`, unless a finished recording has it, which one that may be half done must not replace.
    pub fn name_for_unfinished(&self, name: &str) -> String {
        if self.path(name).is_ok_and(|path| path.exists()) { format!("{name:.50}-unfinished") } else { name.into() }
    }

    /// Saves a recording that is under way into its `backup`, which is made on first use.
    pub(super) fn back_up(
        &self,
        backup: &mut Option<Backup>,
        name: &str,
        recording: &Value,
        passwords: &Defaults,
    ) -> Result<()> {
        let held = backup.take().map_or_else(|| Backup::create(&self.folder), Ok).map_err(failed(&self.folder))?;
        self.within(backup.insert(held)).save(name, recording, passwords).map(drop)
    }

    /// Moves in the recordings whose processes were killed. Gives the name of each, and where it now is.
    pub fn recover(&self) -> Result<Vec<(String, PathBuf)>> {
        let mut recovered = Vec::new();
        for backup in Backup::abandoned(&self.folder) {
            let copies = self.within(&backup);
            for name in copies.names() {
                let (from, to) = (copies.path(&name)?, self.path(&self.name_for_unfinished(&name))?);
                remove_if_present(&private(&to))?;
                for (from, to) in [(private(&from), private(&to)), (from, to.clone())] {
                    from.exists().then(|| fs::rename(&from, &to)).transpose().map_err(failed(&to))?;
                }
                recovered.push((name, to));
            }
            backup.discard();
        }
        Ok(recovered)
    }

    fn within(&self, backup: &Backup) -> Self {
        Self { folder: backup.folder.clone(), folders: self.folders.clone() }
    }

    pub fn names(&self) -> Vec<String> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let name = |file: fs::DirEntry| {
            Some(files::plain_name(file.file_name().to_str()?.strip_suffix(".json")?).ok()?.into())
        };
        let mut names: Vec<_> = files.filter_map(name).collect();
        names.sort();
        names
    }

    pub fn save(&self, name: &str, recording: &Value, passwords: &Defaults) -> Result<PathBuf> {
        let write = |path: &Path, content: &Value| {
            files::replace(path, format!("{content:#}\n").as_bytes(), Access::Owner).map_err(failed(path))
        };
        let path = self.path(name)?;
        create_private_folder(&self.folder).map_err(failed(&self.folder))?;
        if passwords.is_empty() {
            remove_if_present(&private(&path))?;
        } else {
            write(&private(&path), &json!(passwords))?;
        }
        write(&path, recording).map(|()| path)
    }

    /// Reads the recording of a name, or at a path that ends in `.json`.
    pub fn load(&self, id: &str) -> crate::Result<Loaded> {
        let is_path = Path::new(id).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let path = if is_path { self.folders.replayable(id.as_ref())? } else { self.path(id)? };
        let bytes = read(&path)?.ok_or_else(|| self.missing(id))?;
        let mut recording = Recording::parse(&bytes).map_err(malformed(&path))?;

        let private = private(&path);
        if let Some(bytes) = read(&private)? {
            // The parser's own message could quote a password.
            let fault = |error: serde_json::Error| FormatError::Malformed {
                line: error.line(),
                cause: "expected an object of texts".into(),
            };
            let passwords = decode(&bytes).and_then(|text| serde_json::from_str::<Defaults>(&text).map_err(fault));
            recording.secrets.extend(passwords.iter().flat_map(|passwords| passwords.keys().cloned()));
            recording.values.extend(passwords.map_err(malformed(&private))?);
        }
        Ok(Loaded { path, recording })
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        let path = self.path(name)?;
        remove_if_present(&private(&path))?;
        if remove_if_present(&path)? { Ok(()) } else { Err(self.missing(name)) }
    }

    fn missing(&self, id: &str) -> RecordingError {
        RecordingError::Missing { id: quote(id, 200), known: list(self.names(), 20, "other") }
    }
}

/// Writes `repairs`, each with the index of its step, into the recording at `path`. Says how many steps changed.
pub(super) fn update(path: &Path, repairs: &[(usize, Repair)]) -> Result<usize> {
    let (text, changed) = repaired(&read(path)?.unwrap_or_default(), repairs).map_err(malformed(path))?;
    files::replace(path, text.as_bytes(), Access::Shared).map_err(failed(path))?;
    Ok(changed)
}

fn private(recording: &Path) -> PathBuf {
    recording.with_extension("secrets.json")
}

/// None if there is no such file. One byte past the limit is enough to refuse it.
fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let read = || File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    Ok(path.is_file().then(read).transpose().map_err(failed(path))?.map(|_| bytes))
}

fn remove_if_present(path: &Path) -> Result<bool> {
    Ok(path.exists().then(|| fs::remove_file(path)).transpose().map_err(failed(path))?.is_some())
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> RecordingError {
    move |cause| RecordingError::File { path: path.into(), cause }
}

pub(super) fn malformed(path: &Path) -> impl FnOnce(FormatError) -> RecordingError {
    move |cause| RecordingError::Format { path: path.into(), cause }
}
