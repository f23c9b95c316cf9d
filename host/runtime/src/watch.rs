//! Notices changes in folders, also in those that do not exist yet.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// A file that is being written changes many times. This much quiet ends such a burst.
const QUIET: Duration = Duration::from_millis(40);

enum Signal {
    Changed,
    Stop,
}

/// Watches until it is dropped.
pub(crate) struct Watch(Sender<Signal>);

impl Watch {
    /// Calls `changed` on a thread of its own: once at the start, and after every burst of changes in `folders`.
    pub fn start(folders: Vec<PathBuf>, changed: impl Fn() + Send + 'static) -> Self {
        let (sender, signals) = mpsc::channel();
        let watch = Self(sender.clone());
        std::thread::spawn(move || {
            loop {
                // A folder may have come or gone, so each round watches anew.
                let watcher = watcher(&folders, sender.clone());
                let _watcher = watcher.inspect_err(|error| tracing::debug!("plugins are not watched: {error}"));
                changed();
                if !wait_for_burst(&signals) {
                    return;
                }
            }
        });
        watch
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.send(Signal::Stop).ok();
    }
}

/// Watches each folder or, until it exists, the nearest that it would lie in.
fn watcher(folders: &[PathBuf], sender: Sender<Signal>) -> notify::Result<RecommendedWatcher> {
    let wanted = folders.to_vec();
    let matters = move |path: &PathBuf| wanted.iter().any(|it| it.starts_with(path) || path.parent() == Some(it));
    let on_event = move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(&matters)) {
            sender.send(Signal::Changed).ok();
        }
    };
    // Reading a plugin is an event too, and must not lead to reading it again.
    let mut watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))?;
    for folder in folders.iter().filter_map(|folder| folder.ancestors().find(|path| Path::is_dir(path))) {
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    Ok(watcher)
}

/// Waits for a change and the quiet after it. False if the watch is over.
fn wait_for_burst(signals: &Receiver<Signal>) -> bool {
    let mut next = signals.recv().map_err(RecvTimeoutError::from);
    while let Ok(Signal::Changed) = next {
        next = signals.recv_timeout(QUIET);
    }
    matches!(next, Err(RecvTimeoutError::Timeout))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_watched_from_before_it_exists() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("not/yet");
        let file = folder.join("new.wasm");
        let (sender, rounds) = mpsc::channel();
        let seen = file.clone();
        let watch = Watch::start(vec![folder.clone()], move || sender.send(seen.exists()).unwrap());
        let next = || rounds.recv_timeout(Duration::from_secs(30));

        assert_eq!(next(), Ok(false));
        std::fs::create_dir_all(&folder).unwrap();
        assert_eq!(next(), Ok(false));
        std::fs::write(&file, "").unwrap();
        while !next().unwrap() {}

        drop(watch);
        while next().is_ok() {}
        assert_eq!(next(), Err(RecvTimeoutError::Disconnected));
    }
}
