//! Clears away the temporary profiles of runs that were killed.
//!
//! A profile is claimed by a lock on a file in it, which the system releases however its holders end.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(super) const PREFIX: &str = "kashsearch-profile-";
const CLAIM: &str = "in-use.lock";

/// Keeps a new profile from being cleared for as long as the returned file is open.
pub(super) fn claim(profile: &Path) -> io::Result<File> {
    // It gets its name only once it is locked, so no other run can find it free.
    let draft = tempfile::NamedTempFile::new_in(profile)?;
    draft.as_file().lock()?;
    Ok(draft.persist(profile.join(CLAIM))?)
}

/// Removes each temporary profile that has the same owner as `own` and is no longer claimed.
pub(super) fn clear_beside(own: &Path) -> Option<()> {
    let user = owner(&fs::metadata(own).ok()?);
    for entry in fs::read_dir(own.parent()?).ok()?.flatten() {
        // An entry's metadata is that of a link, not of what it leads to.
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|found| found.is_dir() && owner(&found) == user);
        if is_ours && File::open(entry.path().join(CLAIM)).is_ok_and(|claim| claim.try_lock().is_ok()) {
            remove_socket(&entry.path());
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Some(())
}

/// Chrome keeps its lock's socket outside the profile, and leaves it there if it is killed.
pub(super) fn remove_socket(profile: &Path) {
    let Ok(socket) = fs::read_link(profile.join("SingletonSocket")) else { return };
    let _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
    let _ = fs::remove_file(&socket);
    let _ = socket.parent().map(fs::remove_dir);
}

/// Elsewhere than on Unix, each user has a temporary folder of their own.
fn owner(_found: &fs::Metadata) -> u32 {
    cfg_select! {
        unix => std::os::unix::fs::MetadataExt::uid(_found),
        _ => 0,
    }
}
