//! One tool call from the command line, and the files that it writes. It runs where the engine is.

mod junit;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::report::{Fault, Report};
use crate::files::{self, Access};
use crate::{Command, Engine, Error, Outcome, Result};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Errand {
    pub command: Command,
    pub home: PathBuf,
    /// The caller's directory.
    pub directory: PathBuf,
    pub first_url: Option<String>,
    /// Where a screenshot goes.
    pub output: Option<PathBuf>,
    pub junit: Option<PathBuf>,
}

impl Errand {
    pub(super) async fn run(self, engine: &Engine) -> Report {
        self.try_run(engine).await.unwrap_or_else(Report::from)
    }

    async fn try_run(self, engine: &Engine) -> Result<Report, Fault> {
        if let Some(url) = self.first_url
            && let failure @ Err(_) = engine.run_in(&self.directory, Command::Navigate { url }).await
        {
            return Ok(Report::of(engine, &failure, false));
        }
        let result = engine.run_in(&self.directory, self.command.clone()).await;
        let mut report = Report::of(engine, &result, matches!(self.command, Command::Watch { .. }));

        if let Some(png) = engine.reply(&result).image {
            let path = self.output.map_or_else(|| new_screenshot(&self.home), Ok)?;
            let path = write(self.directory.join(path), &png)?.display().to_string();
            report.data["path"] = path.clone().into();
            report.text = path;
        }
        if let (Some(path), Command::Replay { id, .. }) = (self.junit, &self.command) {
            let path = self.directory.join(path);
            let picture = picture_of_failure(engine, &result).await.map(|png| write(path.with_extension("png"), &png));
            let picture = picture.transpose()?;
            write(path, &junit::report(id, &report, picture.as_deref())?)?;
            report.text.extend(picture.map(|picture| format!("\nscreenshot: {}", picture.display())));
        }
        Ok(report)
    }
}

/// None if no step failed, or the page can no longer be seen.
async fn picture_of_failure(engine: &Engine, result: &Result<Outcome>) -> Option<Vec<u8>> {
    let Err(Error::Replay(_)) = result else { return None };
    engine.reply(&engine.run(Command::Screenshot { region: None }).await).image
}

fn new_screenshot(home: &Path) -> io::Result<PathBuf> {
    let folder = home.join("screenshots");
    fs::create_dir_all(&folder)?;
    Ok(tempfile::Builder::new().prefix("screenshot-").suffix(".png").tempfile_in(folder)?.keep()?.1)
}

fn write(path: PathBuf, bytes: &[u8]) -> Result<PathBuf, Fault> {
    match files::replace(&path, bytes, Access::Shared) {
        Ok(()) => Ok(path),
        Err(cause) => Err(Fault::File { path, cause }),
    }
}
