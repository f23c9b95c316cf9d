//! Writes files so that a crash leaves the old content or the new, never a part.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
    if is_special(path) {
        return fs::write(path, bytes);
    }
    let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    draft(&path, bytes, access)?.persist(path)?;
    Ok(())
}

/// Like [`replace`], but it fails if `path` exists, however lately it appeared.
pub(crate) fn create(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    draft(path, bytes, access)?.persist_noclobber(path)?;
    Ok(())
}

/// Whether `path` is something, such as a pipe or a device, that a file must not take the place of.
pub(crate) fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}

/// What `path` means to a caller in `working`. No shell has expanded the `~` in a tool's argument.
pub(crate) fn locate(working: &Path, path: &Path) -> PathBuf {
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| working.join(path), |(rest, home)| home.join(rest))
}

/// A whole file beside `path`, ready to take its place.
fn draft(path: &Path, bytes: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;

    #[cfg_attr(not(unix), expect(unused_mut, reason = "only Unix has modes to set"))]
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
    plain_name_with(name, &[])
}

/// Like [`plain_name`], for a name that may hold `marks` after its first character.
pub(crate) fn plain_name_with<'a>(name: &'a str, marks: &[char]) -> Result<&'a str, &'static str> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_') || marks.contains(&c));
    let is_name = is_plain && !name.starts_with(marks) && (1..=64).contains(&name.chars().count());
    is_name.then_some(name).ok_or("use up to 64 letters, digits, - and _")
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

    #[test]
    fn a_tilde_is_the_home_folder() {
        let located = ["~/a", "~a"].map(|path| locate("/work".as_ref(), path.as_ref()));
        assert_eq!(located, [std::env::home_dir().unwrap().join("a"), "/work/~a".into()]);
    }
}
