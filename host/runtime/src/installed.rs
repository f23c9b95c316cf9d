//! Puts plugins into a folder and takes them out. Whoever watches the folder picks up the change.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kashsearch_text::clip;
use kashsearch_text::values::Values;

use crate::error::LoadError;
use crate::folder::plugin_files;
use crate::manifest::{Manifest, settings};
use crate::plugin::{self, Plugin, is_javascript};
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

/// The bytes of the plugin in `file`.
pub fn read(file: &Path) -> Result<Vec<u8>, InstallError> {
    plugin::read(file).map_err(|error| InstallError::Broken { file: file.to_owned(), error })
}

/// Writes the plugin whose `content` came from `file` to `NAME.wasm` or `NAME.js` in `folder`, and gives that path.
///
/// It is compiled first, so a broken one never replaces one that works, and its first call is quick. The settings of
/// an earlier version are kept as far as it has them, and the `typed` ones are added.
pub async fn add(
    sandbox: &Sandbox,
    (file, content): (&Path, Vec<u8>),
    typed: &Values,
    folder: &Path,
) -> Result<(Manifest, PathBuf), InstallError> {
    let broken = |error| InstallError::Broken { file: file.to_owned(), error };
    let failed = |error| InstallError::Folder { folder: folder.to_owned(), error };
    let plugin = Plugin::open(sandbox, file, content.clone()).await.map_err(broken)?;
    let (extension, other) = if is_javascript(file) { ("js", "wasm") } else { ("wasm", "js") };
    let path = folder.join(plugin.manifest().name()).with_extension(extension);

    let mut chosen = settings::read(&path).map_err(broken)?;
    chosen.retain(|name, _| plugin.manifest().settings().contains_key(name));
    chosen.extend(plugin.manifest().parse_settings(typed));
    let plugin = plugin.with_settings(&chosen).map_err(broken)?;
    plugin.compile().await.map_err(broken)?;

    if !chosen.is_empty() || settings::path(&path).exists() {
        let toml = toml_edit::ser::to_string(&chosen).map_err(|error| failed(io::Error::other(error)))?;
        write_whole(&settings::path(&path), toml.as_bytes()).map_err(failed)?;
    }
    write_whole(&path, &content).map_err(failed)?;
    remove_if_present(&path.with_extension(other)).map_err(failed)?;
    Ok((plugin.manifest().clone(), path))
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    if path.exists() { std::fs::remove_file(path) } else { Ok(()) }
}

/// Deletes the files in `folder` that hold the plugin `name`, with their settings, and gives their paths. One that is
/// broken or in JavaScript goes by its file's name.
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
    let remove = |file: &PathBuf| std::fs::remove_file(file).and_then(|()| remove_if_present(&settings::path(file)));
    files.iter().try_for_each(remove).map_err(failed)?;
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
