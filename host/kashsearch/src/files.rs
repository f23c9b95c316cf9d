//! Writes files so that a crash leaves the old content or the new, never a part.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Who may read a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Whoever could before or, for a new file, whoever the user's defaults allow.
    Shared,
    /// Its owner alone. On Windows it inherits the rights of its folder.
    Owner,
}

/// Makes `bytes` the content of `path`, creating its folder. A link stays a link, and its target changes.
pub(crate) fn replace(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    draft(&path, bytes, access)?.persist(path)?;
    Ok(())
}

/// Like [`replace`], but it fails if `path` exists, however lately it appeared.
pub(crate) fn create(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    draft(path, bytes, access)?.persist_noclobber(path)?;
    Ok(())
}

/// A whole file beside `path`, ready to take its place.
fn draft(path: &Path, bytes: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;

    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(match access {
        Access::Shared => 0o666,
        Access::Owner => 0o600,
    }));
    let mut draft = builder.tempfile_in(folder)?;
    if let (Access::Shared, Ok(old)) = (access, fs::metadata(path)) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// `name`, if it can stand in a file's name on any system; otherwise the rule that it breaks.
pub(crate) fn plain_name(name: &str) -> Result<&str, &'static str> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    (is_plain && (1..=64).contains(&name.len())).then_some(name).ok_or("use up to 64 letters, digits, - and _")
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_and_its_targets_rights_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("deep/file"), folder.path().join("link"));
        replace(&file, b"old", Access::Owner).unwrap();
        symlink(&file, &link).unwrap();
        replace(&link, b"new", Access::Shared).unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
