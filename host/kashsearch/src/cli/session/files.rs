//! How commands find a background session, and how they talk to it.
//!
//! Invariant: a session is alive exactly while its lock is held. The system frees a lock however its holder ends, so
//! what a crash leaves behind is never trusted.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener, Stream};
use interprocess::local_socket::{GenericFilePath, ListenerOptions};
use kashsearch_browser::{create_private_folder, private_temporary_folder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::cli::settings::Guards;
use crate::files::{self, Access};

const SOCKET: &str = "socket";

/// The files of one session.
pub(super) struct SessionFiles {
    stem: PathBuf,
}

impl SessionFiles {
    pub(super) fn new(home: &Path, name: &str) -> io::Result<Self> {
        let folder = home.join("sessions");
        create_private_folder(&folder)?;
        Ok(Self { stem: folder.join(name) })
    }

    /// The session's log.
    pub(super) fn log(&self) -> PathBuf {
        self.stem.with_added_extension("log")
    }

    /// The id of the process that last became the session.
    pub(super) fn process(&self) -> Option<String> {
        fs::read_to_string(self.stem.with_added_extension("pid")).ok()
    }

    /// The guards that the session was last started with; none after `close`.
    pub(super) fn guards(&self) -> io::Result<Guards> {
        match fs::read(self.guards_file()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Guards::default()),
            read => Ok(serde_json::from_slice(&read?)?),
        }
    }

    pub(super) fn keep_guards(&self, guards: &Guards) -> io::Result<()> {
        files::replace(&self.guards_file(), &serde_json::to_vec(guards)?, Access::Owner)
    }

    pub(super) fn forget_guards(&self) -> io::Result<()> {
        match fs::remove_file(self.guards_file()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    fn guards_file(&self) -> PathBuf {
        self.stem.with_added_extension("guards")
    }

    /// Leaves word for the next command, from a session that is ending.
    pub(super) fn leave_note(&self, note: &str) -> io::Result<()> {
        fs::write(self.stem.with_added_extension("note"), note)
    }

    /// The word that was left, once.
    pub(super) fn take_note(&self) -> Option<String> {
        let path = self.stem.with_added_extension("note");
        fs::read_to_string(&path).ok().filter(|_| fs::remove_file(&path).is_ok())
    }

    /// Waits until no other command is looking for the session or starting it. The turn lasts as long as the file.
    pub(super) async fn turn(&self) -> io::Result<File> {
        let file = File::create(self.stem.with_added_extension("turn"))?;
        tokio::task::spawn_blocking(move || file.lock().map(|()| file)).await?
    }

    pub(super) fn is_alive(&self) -> io::Result<bool> {
        Ok(self.claim()?.is_none())
    }

    pub(super) async fn connect(&self) -> io::Result<Connection> {
        let address = address(Path::new(&fs::read_to_string(self.stem.with_added_extension("address"))?));
        Ok(Connection(BufReader::new(Stream::connect(address.to_fs_name::<GenericFilePath>()?).await?)))
    }

    /// Becomes the session.
    pub(super) fn open(&self) -> io::Result<SessionListener> {
        let lock = self.claim()?.ok_or(io::ErrorKind::AddrInUse)?;
        fs::write(self.stem.with_added_extension("pid"), std::process::id().to_string())?;
        let pointer = self.stem.with_added_extension("address");
        if let Ok(left) = fs::read_to_string(&pointer) {
            let _ = fs::remove_file(Path::new(&left).join(SOCKET));
            let _ = fs::remove_dir(left);
        }
        // Not under the home folder, since a socket's path may be only about 100 bytes long.
        let folder = private_temporary_folder("kashsearch-session-")?;
        let options = ListenerOptions::new().name(address(folder.path()).to_fs_name::<GenericFilePath>()?);
        #[cfg(windows)]
        let options = crate::cli::windows::for_owner_alone(options)?;
        let listener = options.create_tokio()?;
        files::replace(&pointer, folder.path().as_os_str().as_encoded_bytes(), Access::Owner)?;
        Ok(SessionListener { pointer, listener, folder, _lock: lock })
    }

    fn claim(&self) -> io::Result<Option<File>> {
        let file = File::create(self.stem.with_added_extension("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

/// A socket in a folder that only its owner can enter; on Windows, a pipe that only its owner can open.
fn address(folder: &Path) -> PathBuf {
    if cfg!(windows) {
        Path::new(r"\\.\pipe").join(folder.file_name().unwrap_or_default())
    } else {
        folder.join(SOCKET)
    }
}

/// The session's side of a [`SessionFiles`]. The lock is its last field, so that it is the last to go.
pub(super) struct SessionListener {
    pointer: PathBuf,
    listener: Listener,
    folder: TempDir,
    _lock: File,
}

impl SessionListener {
    /// Returns once no command could find the session any more, as when the home folder has been deleted.
    pub(super) async fn removed(&self) {
        while fs::read(&self.pointer).is_ok_and(|named| named == self.folder.path().as_os_str().as_encoded_bytes())
            && self.folder.path().exists()
        {
            tokio::time::sleep(Duration::from_secs(5)).await;
        }
    }

    pub(super) async fn accept(&self) -> io::Result<Connection> {
        Ok(Connection(BufReader::new(self.listener.accept().await?)))
    }
}

/// A connection that carries one JSON value a line.
pub(super) struct Connection(BufReader<Stream>);

impl Connection {
    pub(super) async fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(message)?;
        bytes.push(b'\n');
        self.0.write_all(&bytes).await
    }

    pub(super) async fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = String::new();
        self.0.read_line(&mut line).await?;
        Ok(serde_json::from_str(&line)?)
    }

    /// Returns when the other side has hung up.
    pub(super) async fn closed(&mut self) {
        let _ = self.0.fill_buf().await;
    }
}
