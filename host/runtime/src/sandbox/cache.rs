//! The folder of compiled plugins. What it holds is loaded as native code, so nobody else may be able to write there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use wasmtime::{Cache, CacheConfig};

/// The cache in `folder`, if that can be trusted.
pub(super) fn open(folder: &Path) -> wasmtime::Result<Cache> {
    let mut config = CacheConfig::new();
    config.with_directory(secure(folder)?);
    Cache::new(config)
}

/// Gives the real path of `folder`, once that exists and only this user and root can change what is in it.
#[cfg(unix)]
fn secure(folder: &Path) -> io::Result<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};

    const GROUP_WRITES: u32 = 0o020;
    const OTHERS_WRITE: u32 = 0o002;
    /// In a folder with this bit, only an entry's owner can replace the entry.
    const STICKY: u32 = 0o1000;

    let create = |folder| fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
    create(folder)?;
    #[expect(clippy::disallowed_methods, reason = "this is for Unix alone")]
    let real = folder.canonicalize()?;
    let (user, group) = (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
    let untrusted = |path: &Path| io::Error::other(format!("another user can write to {}", path.display()));
    for parent in real.ancestors().skip(1) {
        let found = parent.metadata()?;
        // Many systems give each user a group of their own, and let that group write to all that they create.
        let foreign_writers = OTHERS_WRITE | if found.gid() == group { 0 } else { GROUP_WRITES };
        let is_open = found.mode() & foreign_writers != 0 && found.mode() & STICKY == 0;
        if is_open || ![user, 0].contains(&found.uid()) {
            return Err(untrusted(parent));
        }
    }
    let found = real.metadata()?;
    if found.uid() != user {
        return Err(untrusted(&real));
    }
    if found.mode() & (GROUP_WRITES | OTHERS_WRITE) != 0 {
        // Anyone may have put code there. A link may lead to a folder of the user's, which is not ours to empty.
        if folder.is_symlink() {
            return Err(untrusted(&real));
        }
        fs::remove_dir_all(&real)?;
        create(&real)?;
    }
    fs::set_permissions(&real, fs::Permissions::from_mode(0o700))?;
    Ok(real)
}

/// On Windows the folder inherits the rights of the user's own data folder.
#[cfg(not(unix))]
fn secure(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    std::path::absolute(folder)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// Whether a cache whose folder and parent have these modes is used, and whether the code in it is still there.
    fn verdict(parent_mode: u32, mode: u32) -> (bool, bool) {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("cache");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("code"), "").unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
        fs::set_permissions(parent.path(), fs::Permissions::from_mode(parent_mode)).unwrap();
        let is_used = secure(&folder).is_ok();
        assert!(!is_used || folder.metadata().unwrap().permissions().mode() & 0o777 == 0o700);
        (is_used, folder.join("code").exists())
    }

    #[test]
    fn code_that_another_user_could_have_written_is_never_loaded() {
        assert_eq!(verdict(0o755, 0o755), (true, true));
        assert_eq!(verdict(0o1777, 0o700), (true, true));
        assert_eq!(verdict(0o755, 0o777), (true, false));
        assert_eq!(verdict(0o777, 0o700), (false, true));
    }

    #[test]
    fn a_folder_of_another_user_is_not_used() {
        // Root can give a folder away, and anyone else finds one of root's.
        let folder = tempfile::tempdir().unwrap();
        let is_given_away = std::os::unix::fs::chown(&folder, Some(65534), None).is_ok();
        let error = secure(if is_given_away { folder.path() } else { "/usr".as_ref() }).unwrap_err();
        assert!(error.to_string().starts_with("another user can write to"), "{error}");
    }
}
