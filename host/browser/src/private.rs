//! Folders that only their owner can enter.

use std::path::Path;
use std::{fs, io};

/// Creates `folder` if it is missing, and closes it to other users. On Windows it inherits the rights of its parent.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

/// A new folder among the system's temporary files, which is closed to other users from its first moment.
pub fn private_temporary_folder(prefix: &str) -> io::Result<tempfile::TempDir> {
    private_temporary_folder_in(&std::env::temp_dir(), prefix)
}

pub(crate) fn private_temporary_folder_in(parent: &Path, prefix: &str) -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir_in(parent)
}
