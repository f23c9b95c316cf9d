//! Turns the settings that concern the browser into its options, and refuses those that cannot be honoured.

use std::path::PathBuf;
use std::sync::Arc;

use kashsearch_browser::{FileGuard, Options, Origin, Proxy, SecretSites, StorageState, reachable_folder};
use kashsearch_runtime::pdf::Reader;

use super::variables::SECRET_PREFIX;
use super::{Config, DEFAULT_DOWNLOAD_MIB};
use crate::folders::{Folders, PROFILES};
use crate::{Error, Result, files, pdf};

impl Config {
    /// Refuses settings that are wrong, or that cannot be honoured together. Otherwise the first command does.
    pub fn check(&self) -> Result<()> {
        self.check_for(ContextKind::Main)
    }

    pub(crate) fn check_for(&self, kind: ContextKind) -> Result<()> {
        self.check_conflicts(kind).and_then(|()| self.browser_options(kind)).map(drop)
    }

    pub(crate) fn check_conflicts(&self, kind: ContextKind) -> Result<()> {
        let (is_attached, has_profile) = (self.cdp.is_some(), self.profile.is_some());
        let has_origins = !self.allow_origins.is_empty();
        let conflicts = [
            (
                has_profile && kind == ContextKind::Isolated,
                "--profile",
                "the clients of --http each have cookies of their own; give them a login with --storage-state",
            ),
            (has_profile && is_attached, "--profile", "the browser at --cdp has a profile of its own"),
            (
                self.headed && is_attached,
                "--headed",
                "the browser at --cdp is already running, with or without a window",
            ),
            (
                self.proxy.is_some() && is_attached && kind == ContextKind::Main,
                "--proxy",
                "the browser at --cdp is already running; start that one with --proxy-server",
            ),
            (
                has_origins && is_attached,
                "--allow-origin",
                "it is enforced as a browser starts, and the one at --cdp is running",
            ),
            (
                has_origins && self.proxy.is_some(),
                "--allow-origin",
                "it takes the place of --proxy; list the origins in the proxy instead",
            ),
            (self.proxy.is_none() && !self.proxy_bypass.is_empty(), "--proxy-bypass", "there is no --proxy"),
        ];
        let conflict = conflicts.into_iter().find(|(holds, ..)| *holds);
        conflict.map_or(Ok(()), |(_, flag, reason)| Err(Error::Setting { flag, reason: reason.into() }))
    }

    pub(crate) fn browser_options(&self, kind: ContextKind) -> Result<Options> {
        let read_state =
            |file: &PathBuf| StorageState::read(file).map_err(|fault| format!("{}: {fault}", file.display()));
        Ok(Options {
            endpoint: setting("--cdp", self.cdp.as_deref().map(str::parse))?,
            program: self.chrome.clone(),
            headed: self.headed,
            is_shared: kind == ContextKind::Isolated,
            profile: setting("--profile", self.profile.as_deref().map(|name| self.profile_folder(name)))?,
            storage_state: setting("--storage-state", self.storage_state.as_ref().map(read_state))?,
            proxy: setting("--proxy", self.proxy.as_deref().map(|address| Proxy::new(address, &self.proxy_bypass)))?,
            origins: self.origins()?,
            files: self.file_guard(),
            ignore_https_errors: self.ignore_https_errors,
            viewport: self.viewport.unwrap_or_default(),
            downloads: self.browser_home().join("downloads"),
            download_limit: Some(u64::from(self.download_limit.unwrap_or(DEFAULT_DOWNLOAD_MIB)) << 20),
            pdf_reader: Some(Arc::new(pdf::Sandboxed(Reader::new(self.sandbox())))),
            denies_mocked_code: self.deny_inject,
            secret_sites: SecretSites::default().with_list(self.listed_secret_sites()?),
        })
    }

    /// The context that an engine of this kind gets. A storage state never goes into an attached browser's own.
    pub(crate) fn browser_context(&self, kind: ContextKind) -> ContextKind {
        if self.cdp.is_some() && self.storage_state.is_some() { ContextKind::Isolated } else { kind }
    }

    /// Each secret's name that `--secret-site` gives, with its origin.
    pub(crate) fn listed_secret_sites(&self) -> Result<Vec<(String, Origin)>> {
        let refusal = |reason| Error::Setting { flag: "--secret-site", reason };
        let read = |text: &String| {
            let named = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
            let (name, origin) = named.ok_or("write it as NAME=ORIGIN, such as PASS=https://example.com")?;
            let name = name.trim();
            Ok((name.strip_prefix(SECRET_PREFIX).unwrap_or(name).to_owned(), crate::address::origin(origin)?))
        };
        let listed: Vec<(String, Origin)> =
            self.secret_sites.iter().map(read).collect::<Result<_, String>>().map_err(refusal)?;
        // A misspelt name would leave the secret that was meant free to go to any site first.
        let secrets = self.all_secrets().names();
        let unknown = listed.iter().find(|(name, _)| !secrets.iter().any(|secret| secret.eq_ignore_ascii_case(name)));
        let unlisted = secrets.iter().find(|secret| !listed.iter().any(|(name, _)| secret.eq_ignore_ascii_case(name)));
        match unknown.zip(unlisted) {
            Some(((name, _), secret)) => Err(refusal(format!("no secret is called {name}, and {secret} has no site"))),
            None => Ok(listed),
        }
    }

    /// What to tell the user if the browser of these settings has no sandbox.
    pub(crate) fn sandbox_warning(&self) -> Option<&'static str> {
        let warning = "Chrome runs without its sandbox, since KashSearch runs as root; run it as another user";
        (self.cdp.is_none() && kashsearch_browser::lacks_sandbox()).then_some(warning)
    }

    /// The origins that requests are kept to; none if all are allowed.
    pub(crate) fn origins(&self) -> Result<Vec<Origin>> {
        let origins = self.allow_origins.iter().map(|text| crate::address::origin(text));
        origins.collect::<Result<_, _>>().map_err(|reason| Error::Setting { flag: "--allow-origin", reason })
    }

    /// None if no file can be open: Chrome keeps the web's pages from loading any, but a person's tab may show one.
    fn file_guard(&self) -> Option<FileGuard> {
        let folders = Folders::new(self, ".".as_ref());
        (!self.allow_dirs.is_empty() || self.cdp.is_some())
            .then(|| FileGuard::new(move |path| folders.browsable(path).is_ok()))
    }

    /// The folder that holds profiles and downloads: the state folder, if the browser can reach it.
    fn browser_home(&self) -> PathBuf {
        if self.cdp.is_some() { self.home() } else { reachable_folder(self.chrome.as_deref(), &self.home()) }
    }

    /// Letter case is ignored, as it is by some file systems.
    fn profile_folder(&self, name: &str) -> Result<PathBuf, String> {
        let name = name.trim().to_lowercase();
        let refusal = |rule| format!("it takes a name such as work, not a path; {rule}");
        Ok(self.browser_home().join(PROFILES).join(files::plain_name_with(&name, &['.', '@', ' ']).map_err(refusal)?))
    }
}

/// Which of the browser's contexts an engine works in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContextKind {
    /// The one with the profile's cookies, or with an attached browser's own tabs.
    Main,
    /// One of its own.
    Isolated,
}

fn setting<T>(flag: &'static str, read: Option<Result<T, String>>) -> Result<Option<T>> {
    read.transpose().map_err(|reason| Error::Setting { flag, reason })
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};
    use expect_test::expect;

    use super::*;

    fn config(flags: &str) -> Config {
        let matches =
            Config::augment_args(clap::Command::new("").no_binary_name(true)).get_matches_from(flags.split(' '));
        Config::from_arg_matches(&matches).unwrap()
    }

    #[test]
    fn settings_that_cannot_be_honoured_are_refused() {
        let cases = [
            ("--profile work", ContextKind::Isolated),
            ("--profile work --cdp 9222", ContextKind::Main),
            ("--headed --cdp 9222", ContextKind::Main),
            ("--proxy proxy.test:1 --cdp 9222", ContextKind::Main),
            ("--proxy proxy.test:1 --cdp 9222", ContextKind::Isolated),
            ("--allow-origin shop.test --cdp 9222", ContextKind::Isolated),
            ("--allow-origin shop.test --proxy proxy.test:1", ContextKind::Main),
            ("--allow-origin https://shop.test/cart", ContextKind::Main),
            ("--allow-origin Shop.test/,localhost:3000,https://*.shop.test", ContextKind::Isolated),
            ("--proxy-bypass localhost", ContextKind::Main),
            ("--secret-site shop.test", ContextKind::Main),
            ("--profile ../work", ContextKind::Main),
            ("--cdp ws://ada:s3cret@grid.test:port", ContextKind::Main),
        ];
        let verdict =
            |(flags, kind)| config(flags).check_for(kind).map_or_else(|error| error.to_string(), |()| "ok".into());
        expect![[r#"
            cannot use --profile: the clients of --http each have cookies of their own; give them a login with --storage-state
            cannot use --profile: the browser at --cdp has a profile of its own
            cannot use --headed: the browser at --cdp is already running, with or without a window
            cannot use --proxy: the browser at --cdp is already running; start that one with --proxy-server
            ok
            cannot use --allow-origin: it is enforced as a browser starts, and the one at --cdp is running
            cannot use --allow-origin: it takes the place of --proxy; list the origins in the proxy instead
            cannot use --allow-origin: "https://shop.test/cart": an origin is a scheme, a host and a port, without a path
            ok
            cannot use --proxy-bypass: there is no --proxy
            cannot use --secret-site: write it as NAME=ORIGIN, such as PASS=https://example.com
            cannot use --profile: it takes a name such as work, not a path; use up to 64 letters, digits, - and _
            cannot use --cdp: invalid port number; in a password, write # / ? as %23 %2F %3F"#]].assert_eq(&cases.map(verdict).join("\n"));
    }

    #[test]
    fn a_profile_is_the_same_however_its_name_is_typed() {
        assert_eq!(Config::default().profile_folder(" Work "), Config::default().profile_folder("work"));
    }
}
