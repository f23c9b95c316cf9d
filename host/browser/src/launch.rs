//! Starts Chrome, and sees to it that it ends.

mod leftovers;
mod locale;
mod locate;
mod package;
mod pipe;
mod profile;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub use self::locate::locate;
use self::package::Package;
pub use self::package::reachable_folder;
use self::pipe::Pipe;
use self::profile::Profile;
use crate::cdp::Transport;
use crate::guard::{self, Probe};
use crate::{Error, Options, Result, Viewport};

const LOG: &str = "stderr.log";

/// How long a browser has to write its profile before it is killed.
const FLUSH_LIMIT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(10);

const FLAGS: &[&str] = &[
    // No traffic, windows or prompts of the browser's own.
    "--no-first-run",
    "--no-default-browser-check",
    "--no-service-autorun",
    "--no-startup-window",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--disable-sync",
    "--deny-permission-prompts",
    "--password-store=basic",
    "--use-mock-keychain",
    // Pages run at full speed, and take input, whether or not they are in front.
    "--allow-pre-commit-input",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    // Lets pages offer actions.
    "--enable-features=WebMCP",
    // Containers give /dev/shm too little room.
    "--disable-dev-shm-usage",
];

const DISABLED_FEATURES: &[&str] = &[
    // A page that comes back from one of these would not be the document that the agent was set up in.
    "BackForwardCache",
    "Prerender2",
    // Builds a new frame for every navigation, which makes each about a tenth slower.
    "RenderDocument",
    // Holds a page's tasks back until the frame after each key, so that typing is no faster than drawing.
    "DeferRendererTasksAfterInput",
    // These load the address bar's pop-ups ahead of time, which takes more CPU than all the rest of a start.
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    // Features that only cost time or traffic.
    "AutofillServerCommunication",
    "DialMediaRouteProvider",
    "GlobalMediaControls",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
    "Translate",
];

/// The spare process serves one context. Among many, each navigation would end it and start another.
const DISABLED_WHEN_SHARED: &[&str] = &["SpareRendererForSitePerProcess"];

/// A first capture makes much garbage, and collecting it in V8's small nursery takes a tenth of the time. Among many
/// contexts, memory counts for more.
const FLAGS_WHEN_ALONE: &[&str] = &["--js-flags=--min-semi-space-size=16"];

/// What a window's frame and toolbars take, so that a person sees the whole page.
const WINDOW_MARGIN: Viewport = Viewport { width: 16, height: 150 };

const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--hide-scrollbars",
    "--mute-audio",
    // The toolbar is drawn although nobody sees it. Pages' animations are not affected.
    "--animation-duration-scale=0",
    // Without these, a machine with no mouse tells pages that nothing can hover.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// With these, cookies that would end with the session are kept too, as many logins need.
const KEPT_PROFILE_FLAGS: &[&str] = &["--restore-last-session", "--hide-crash-restore-bubble"];

/// A running browser. Dropping it ends the browser, and removes a temporary profile or waits for a kept one to be written.
pub(crate) struct Process {
    program: PathBuf,
    child: Child,
    pipe: Pipe,
    profile: Profile,
}

impl Process {
    /// Starts a browser that has no tab yet. If it has to use a proxy, the probe is for proving that it does.
    pub async fn start(options: &Options) -> Result<(Self, Transport, Option<Probe>)> {
        let program = options.program.clone().map_or_else(locate, Ok)?;
        let failure = |error: io::Error| Error::Launch { program: program.clone(), reason: error.to_string() };
        let profile = match &options.profile {
            Some(folder) => Profile::kept(folder).await?,
            None => Profile::temporary(Package::of(&program)).map_err(failure)?,
        };
        let probe = Probe::for_launch(options).await.map_err(failure)?;
        let command = command(&program, options, &profile, probe.as_ref());
        let (child, pipe, transport) = command.and_then(Pipe::spawn).map_err(failure)?;
        Ok((Self { program, child, pipe, profile }, transport, probe))
    }

    /// The error of a browser that ended before it answered, with the last thing that it said.
    pub fn failure(&self) -> Error {
        let log = fs::read_to_string(self.profile.path().join(LOG)).unwrap_or_default();
        let last: Vec<_> = log.lines().rev().filter(|line| !line.trim().is_empty()).take(2).collect();
        let reason = if last.is_empty() {
            "it ended at once".into()
        } else {
            last.into_iter().rev().collect::<Vec<_>>().join(" ")
        };
        Error::Launch { program: self.program.clone(), reason }
    }

    /// Asks the browser to end, and waits while it writes its cookies and storage.
    fn has_left_by_itself(&mut self) -> bool {
        self.pipe.hang_up();
        let deadline = Instant::now() + FLUSH_LIMIT;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => std::thread::sleep(POLL),
                status => return status.is_ok_and(|status| status.is_some_and(|status| status.success())),
            }
        }
    }
}

/// Whether a browser that is launched has to run without its sandbox, which Chrome cannot set up for root.
pub fn lacks_sandbox() -> bool {
    cfg_select! {
        unix => rustix::process::geteuid().is_root(),
        _ => false,
    }
}

fn command(program: &Path, options: &Options, profile: &Profile, probe: Option<&Probe>) -> io::Result<Command> {
    let mut data_folder = std::ffi::OsString::from("--user-data-dir=");
    data_folder.push(profile.path());
    let disabled = [DISABLED_FEATURES, if options.is_shared { DISABLED_WHEN_SHARED } else { &[] }].concat();
    let Viewport { width, height } = options.viewport;
    let window = format!("--window-size={},{}", width + WINDOW_MARGIN.width, height + WINDOW_MARGIN.height);
    let mut command = Command::new(program);
    command
        .args(FLAGS)
        .args(if options.headed { &[] } else { HEADLESS_FLAGS })
        .args(options.headed.then_some(window))
        .args(if options.is_shared { &[] } else { FLAGS_WHEN_ALONE })
        .args(if profile.is_kept() { KEPT_PROFILE_FLAGS } else { &[] })
        .args(probe.into_iter().flat_map(|probe| guard::flags(options, probe)))
        .args(options.ignore_https_errors.then_some("--ignore-certificate-errors"))
        .arg(format!("--disable-features={}", disabled.join(",")))
        .arg(data_folder)
        .stdin(profile.input()?)
        .stdout(Stdio::null())
        .stderr(File::create(profile.path().join(LOG))?);
    if lacks_sandbox() {
        tracing::warn!("Chrome runs without its sandbox, since this process runs as root");
        command.arg("--no-sandbox");
    }
    if cfg!(target_os = "linux") {
        command.envs(locale::variables(std::env::var_os));
    }
    // The browser has no use for secrets or tokens.
    for (variable, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("KASHSEARCH_")) {
        command.env_remove(variable);
    }
    Ok(command)
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.profile.is_kept() && self.has_left_by_itself() {
            return;
        }
        // The whole group, so that no helper process writes to the profile while it is being removed.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
