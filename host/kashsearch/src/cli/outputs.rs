//! The files that a tool's command writes. The caller's own process writes them, whatever became of the command.

mod junit;

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::report::{Fault, Report};
use crate::files::{self, Access};

pub(super) struct Outputs {
    pub home: PathBuf,
    /// Where a screenshot goes; by default to a new file in `home`.
    pub screenshot: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    /// What the JUnit report calls the recording.
    pub suite: String,
}

impl Outputs {
    /// Writes the files, and names them in the report.
    pub(super) fn write(self, mut report: Report) -> Result<Report, Fault> {
        if let Some(path) = &self.junit {
            write_junit(&std::path::absolute(path)?, &self.suite, &mut report)?;
        } else if let Some(png) = report.picture.take() {
            let path = self.screenshot.map_or_else(|| new_screenshot(&self.home), std::path::absolute)?;
            write(&path, &png)?;
            let size = std::mem::replace(&mut report.text, path.display().to_string());
            let is_reduced = report.data["answer"]["screenshot"]["scale"].as_f64().is_some_and(|scale| scale < 1.0);
            report.asides.extend(is_reduced.then_some(size));
            report.data["path"] = report.text.clone().into();
        }
        Ok(report)
    }
}

fn write_junit(path: &Path, suite: &str, report: &mut Report) -> Result<(), Fault> {
    let picture = path.with_extension("png");
    // A pipe or a device has nothing beside it, and holds no earlier report.
    let is_file = !files::is_special(path);
    let png = report.picture.take().filter(|_| is_file);
    if let Some(png) = &png {
        write(&picture, png)?;
    } else if is_file && fs::read_to_string(path).is_ok_and(|earlier| junit::has_picture(&earlier)) {
        let _ = fs::remove_file(&picture);
    }
    let picture = png.map(|_| picture);
    write(path, &junit::report(suite, report, picture.as_deref())?)?;
    report.text.extend(picture.map(|picture| format!("\nscreenshot: {}", picture.display())));
    Ok(())
}

fn new_screenshot(home: &Path) -> io::Result<PathBuf> {
    let folder = home.join("screenshots");
    fs::create_dir_all(&folder)?;
    Ok(tempfile::Builder::new().prefix("screenshot-").suffix(".png").tempfile_in(folder)?.keep()?.1)
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    files::replace(path, bytes, Access::Shared).map_err(|cause| Fault::File { path: path.into(), cause })
}
