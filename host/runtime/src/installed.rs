//! Puts plugins into a folder and takes them out. Whoever watches the folder picks up the change.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kashsearch_text::clip;

use crate::error::LoadError;
use crate::folder::plugin_files;
use crate::manifest::Manifest;
use crate::plugin::{self, Plugin};
use crate::sandbox::Sandbox;

/// Why a folder is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InstallError {
    /// The file is no plugin that runs.
    #[error("{} was not installed: {error}", .file.display())]
    Broken {
        /// The file.
        file: PathBuf,
        /// What is wrong with it.
        error: LoadError,
    },
    /// There is nothing of that name to remove.
    #[error("no plugin {name:?} is installed in {}; `kashsearch plugin list` shows where each is", .folder.display())]
    NotInstalled {
        /// The name.
        name: String,
        /// Where it was looked for.
        folder: PathBuf,
    },
    /// The folder could not be read or written.
    #[error("{} cannot be changed: {error}", .folder.display())]
    Folder {
        /// The folder.
        folder: PathBuf,
        /// The system's reason.
        error: io::Error,
    },
}

/// Copies the plugin in `file` to `NAME.wasm` in `folder`, and gives that path.
///
/// It is compiled first, so a broken one never replaces one that works, and its first call is quick.
pub async fn add(sandbox: &Sandbox, file: &Path, folder: &Path) -> Result<(Manifest, PathBuf), InstallError> {
    let broken = |error| InstallError::Broken { file: file.to_owned(), error };
    let binary = plugin::read(file).map_err(broken)?;
    let plugin = Plugin::new(sandbox, binary.clone()).map_err(broken)?;
    plugin.compile().await.map_err(broken)?;
    let path = folder.join(format!("{}.wasm", plugin.manifest().name()));
    write_whole(&path, &binary).map_err(|error| InstallError::Folder { folder: folder.to_owned(), error })?;
    Ok((plugin.manifest().clone(), path))
}

/// Deletes the files in `folder` that hold the plugin `name`, and gives their paths. A broken one goes by its file's name.
pub fn remove(name: &str, folder: &Path) -> Result<Vec<PathBuf>, InstallError> {
    let failed = |error| InstallError::Folder { folder: folder.to_owned(), error };
    let name = name.trim();
    let is_named = |path: &PathBuf| match plugin::read(path).and_then(|binary| crate::binary::inspect(&binary)) {
        _ if path.file_name().is_some_and(|file| file.eq_ignore_ascii_case(name)) => true,
        Ok(manifest) => manifest.name().eq_ignore_ascii_case(name),
        Err(_) => path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)),
    };
    let files =
        Vec::from_iter(plugin_files(folder).map_err(failed)?.into_iter().map(|(path, _)| path).filter(is_named));
    if files.is_empty() {
        return Err(InstallError::NotInstalled { name: clip(name, 60).into_owned(), folder: folder.to_owned() });
    }
    files.iter().try_for_each(std::fs::remove_file).map_err(failed)?;
    Ok(files)
}

/// Writes a file in one step, so that nobody ever reads half of it. A pipe or a device is written to, not replaced.
pub(crate) fn write_whole(path: &Path, content: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return std::fs::write(path, content);
    }
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    // Made as any other file is, since a temporary one would be its owner's alone.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(content)?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    #[test]
    fn a_pipe_is_written_to() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = &folder.path().join("pipe");
        rustix::fs::mkfifoat(rustix::fs::CWD, pipe, rustix::fs::Mode::RWXU).unwrap();
        std::thread::scope(|scope| {
            let reader = scope.spawn(|| std::fs::read(pipe).unwrap());
            super::write_whole(pipe, b"plugin").unwrap();
            assert!(!pipe.is_file());
            assert_eq!(reader.join().unwrap(), b"plugin");
        });
    }
}
