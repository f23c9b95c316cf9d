//! The folder in which a browser keeps its state.

use std::path::Path;
use std::{fs, io};

use serde_json::json;
use tempfile::TempDir;

/// A profile that is removed when it is dropped.
pub(super) struct Profile(TempDir);

impl Profile {
    /// A new profile in which none of the browser's own prompts can come between the agent and a page.
    pub fn temporary() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("kashsearch-").tempdir()?;
        let preferences = json!({
            "credentials_enable_service": false,
            "autofill": { "profile_enabled": false, "credit_card_enabled": false },
            "profile": { "password_manager_leak_detection": false },
            "translate": { "enabled": false },
            "plugins": { "always_open_pdf_externally": true },
        });
        fs::create_dir(folder.path().join("Default"))?;
        fs::write(folder.path().join("Default/Preferences"), preferences.to_string())?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Profile {
    /// Chrome keeps its lock's socket outside the profile, and leaves it there if it is killed.
    fn drop(&mut self) {
        let Ok(socket) = fs::read_link(self.path().join("SingletonSocket")) else { return };
        let _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
        let _ = fs::remove_file(&socket);
        let _ = socket.parent().map(fs::remove_dir);
    }
}
