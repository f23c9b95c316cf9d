//! Starts Chrome, and sees to it that it ends.

mod locate;
mod profile;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub use self::locate::locate;
use self::profile::Profile;
use crate::cdp::Transport;
use crate::{Error, Options, Result};

const LOG: &str = "stderr.log";

const FLAGS: &[&str] = &[
    // No traffic, windows or prompts of the browser's own.
    "--no-first-run",
    "--no-default-browser-check",
    "--no-service-autorun",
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
    // Containers give /dev/shm too little room.
    "--disable-dev-shm-usage",
];

const DISABLED_FEATURES: &[&str] = &[
    // A page that comes back from one of these would not be the document that the agent was set up in.
    "BackForwardCache",
    "Prerender2",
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

const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--hide-scrollbars",
    "--mute-audio",
    // Without these, a machine with no mouse tells pages that nothing can hover.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// A running browser. Dropping it ends the browser and removes its profile.
pub(crate) struct Process {
    program: PathBuf,
    child: Child,
    profile: Profile,
}

impl Process {
    /// Starts a browser with one blank tab.
    pub async fn start(options: &Options) -> Result<(Self, Transport)> {
        let program = options.program.clone().map_or_else(locate, Ok)?;
        let started = Self::spawn(&program, options).await;
        started.map_err(|error| Error::Launch { program, reason: error.to_string() })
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

    #[cfg(unix)]
    async fn spawn(program: &Path, options: &Options) -> io::Result<(Self, Transport)> {
        use std::os::unix::process::CommandExt;

        use command_fds::{CommandFdExt, FdMapping};

        let profile = Profile::temporary()?;
        let mut command = command(program, options, &profile)?;
        // Chrome reads commands from descriptor 3 and writes to descriptor 4.
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        let pipe = [(theirs.try_clone()?, 3), (theirs, 4)]
            .map(|(end, child_fd)| FdMapping { parent_fd: end.into(), child_fd });
        command.arg("--remote-debugging-pipe").process_group(0).fd_mappings(pipe.into()).map_err(io::Error::other)?;
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }
        let process = Self { program: program.into(), child: command.spawn()?, profile };
        ours.set_nonblocking(true)?;
        let (reader, writer) = tokio::net::UnixStream::from_std(ours)?.into_split();
        Ok((process, Transport::pipe(reader, writer)))
    }

    #[cfg(not(unix))]
    async fn spawn(program: &Path, options: &Options) -> io::Result<(Self, Transport)> {
        let profile = Profile::temporary()?;
        let child = command(program, options, &profile)?.arg("--remote-debugging-port=0").spawn()?;
        let process = Self { program: program.into(), child, profile };
        let announcement = process.profile.path().join("DevToolsActivePort");
        let endpoint = async {
            loop {
                if let Some((port, path)) = fs::read_to_string(&announcement).unwrap_or_default().split_once('\n') {
                    return format!("ws://127.0.0.1:{}{}", port.trim(), path.trim());
                }
                tokio::time::sleep(std::time::Duration::from_millis(10)).await;
            }
        };
        let endpoint = tokio::time::timeout(crate::browser::START_LIMIT, endpoint).await?;
        Ok((process, Transport::socket(&endpoint).await.map_err(io::Error::other)?))
    }
}

fn command(program: &Path, options: &Options, profile: &Profile) -> io::Result<Command> {
    let mut data_folder = std::ffi::OsString::from("--user-data-dir=");
    data_folder.push(profile.path());
    let mut command = Command::new(program);
    command
        .args(FLAGS)
        .args(if options.headed { &[] } else { HEADLESS_FLAGS })
        .arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")))
        .arg(data_folder)
        .arg("about:blank")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(profile.path().join(LOG))?);
    Ok(command)
}

impl Drop for Process {
    fn drop(&mut self) {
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
