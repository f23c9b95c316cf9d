//! The folder in which a browser keeps its state.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, io};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Package, leftovers};
use crate::private::private_temporary_folder_in;
use crate::{Error, Result, create_private_folder};

const LOCK: &str = "kashsearch.lock";
/// How long the browser of a run that has just ended may take to let go of a profile.
const HANDOVER_LIMIT: Duration = Duration::from_secs(3);
const LOCK_RETRY: Duration = Duration::from_millis(25);
/// The value of Chrome's setting "Preload pages" that turns it off.
const NEVER_PRELOAD: u8 = 2;

pub(super) enum Profile {
    /// Removed when it is dropped.
    Temporary { folder: TempDir, lock: File },
    /// Kept between runs, and locked while in use.
    Kept { folder: PathBuf, lock: File },
}

impl Profile {
    /// A new profile, where a browser from this `package` can reach it.
    pub fn temporary(package: Option<Package>) -> io::Result<Self> {
        let shared = package.zip(env::home_dir()).map(|(package, home)| package.shared_folder(&home));
        shared.as_deref().map(create_private_folder).transpose()?;
        let folder = private_temporary_folder_in(&shared.unwrap_or_else(env::temp_dir), leftovers::PREFIX)?;
        let lock = leftovers::claim(folder.path())?;
        leftovers::clear_beside(folder.path());
        write_preferences(folder.path())?;
        Ok(Self::Temporary { folder, lock })
    }

    /// The profile in `folder`, which is made if it is missing.
    pub async fn kept(folder: &Path) -> Result<Self> {
        let unusable = |error: io::Error| Error::Profile { folder: folder.into(), reason: error.to_string() };
        let lock = create_private_folder(folder).and_then(|()| File::create(folder.join(LOCK))).map_err(unusable)?;
        let deadline = Instant::now() + HANDOVER_LIMIT;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if Instant::now() < deadline => tokio::time::sleep(LOCK_RETRY).await,
                Err(TryLockError::WouldBlock) => return Err(Error::ProfileInUse(folder.into())),
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
            }
        }
        if is_open_in_chrome(folder) {
            return Err(Error::ProfileInUse(folder.into()));
        }
        // Chrome trusts a lock that names another host, as one that a container left does.
        let _ = fs::remove_file(folder.join("SingletonLock"));
        // Of the last session, the cookies are to come back and the tabs are not.
        let _ = fs::remove_dir_all(folder.join("Default/Sessions"));
        write_preferences(folder).map_err(unusable)?;
        Ok(Self::Kept { folder: folder.into(), lock })
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Temporary { folder, .. } => folder.path(),
            Self::Kept { folder, .. } => folder,
        }
    }

    pub fn is_kept(&self) -> bool {
        matches!(self, Self::Kept { .. })
    }

    /// The browser's standard input. Through it the browser holds the lock too, until it has written all it has to.
    pub fn input(&self) -> io::Result<Stdio> {
        let (Self::Temporary { lock, .. } | Self::Kept { lock, .. }) = self;
        lock.try_clone().map(Stdio::from)
    }
}

/// Whether a browser that someone started by hand has the profile.
fn is_open_in_chrome(folder: &Path) -> bool {
    cfg_select! {
        unix => fs::read_link(folder.join("SingletonSocket")).and_then(std::os::unix::net::UnixStream::connect).is_ok(),
        _ => fs::remove_file(folder.join("lockfile")).is_err_and(|error| error.kind() != io::ErrorKind::NotFound),
    }
}

/// Sets up a profile so that none of the browser's own prompts can come between the agent and a page.
fn write_preferences(folder: &Path) -> io::Result<()> {
    let file = folder.join("Default/Preferences");
    let earlier = match fs::read_to_string(&file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        text => crate::cdp::parse(&text?).ok(),
    };
    let mut preferences = earlier.filter(Value::is_object).unwrap_or_else(|| {
        json!({
            "credentials_enable_service": false,
            "autofill": { "profile_enabled": false, "credit_card_enabled": false },
            "profile": { "password_manager_leak_detection": false },
            "translate": { "enabled": false },
            "plugins": { "always_open_pdf_externally": true },
        })
    });
    // The pages that speculation rules fetch ahead of time pass every rule of interception.
    if preferences["net"]["network_prediction_options"] == NEVER_PRELOAD {
        return Ok(());
    }
    if !preferences["net"].is_object() {
        preferences["net"] = json!({});
    }
    preferences["net"]["network_prediction_options"] = NEVER_PRELOAD.into();
    fs::create_dir_all(folder.join("Default"))?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&draft, preferences.to_string())?;
    Ok(draft.persist(file).map(drop)?)
}

impl Drop for Profile {
    fn drop(&mut self) {
        leftovers::remove_socket(self.path());
    }
}
