//! The files that a tool's command writes. The caller's own process writes them, whatever became of the command.

mod junit;

use std::path::{Path, PathBuf};
use std::{fs, io};

use kashsearch_browser::create_private_folder;

use super::report::{Fault, Report};
use crate::files::{self, Access};

const MAX_PICTURE_NAMES: usize = 1000;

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
    // A pipe or a device has nothing beside it, and holds no earlier report.
    let mut picture = None;
    if !files::is_special(path) {
        remove_earlier_picture(path);
        picture = report.picture.take().map(|png| write_picture(path, &png)).transpose()?;
    }
    write(path, &junit::report(suite, report, picture.as_deref())?)?;
    report.text.extend(picture.map(|picture| format!("\nscreenshot: {}", picture.display())));
    Ok(())
}

/// The names that the picture beside the report at `path` may have: `report.png`, `report-2.png` and so on.
fn picture_names(path: &Path) -> impl Iterator<Item = PathBuf> {
    (1..=MAX_PICTURE_NAMES).map(move |number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(if number == 1 { ".png".into() } else { format!("-{number}.png") });
        path.with_file_name(name)
    })
}

/// Removes the picture that the report at `path` refers to, since that report is about to be replaced.
fn remove_earlier_picture(path: &Path) {
    let earlier = fs::read_to_string(path).unwrap_or_default();
    if let Some(picture) = picture_names(path).find(|picture| junit::refers_to(&earlier, picture)) {
        let _ = fs::remove_file(picture);
    }
}

/// The user named only the report, so its picture takes a name that is free.
fn write_picture(path: &Path, png: &[u8]) -> Result<PathBuf, Fault> {
    let free = picture_names(path).find(|picture| picture != path && picture.symlink_metadata().is_err());
    let picture = free.unwrap_or_else(|| path.with_extension("png"));
    match files::create(&picture, png, Access::Shared) {
        Ok(()) => Ok(picture),
        Err(cause) => Err(Fault::File { path: picture, cause }),
    }
}

fn new_screenshot(home: &Path) -> io::Result<PathBuf> {
    let folder = home.join("screenshots");
    create_private_folder(&folder)?;
    Ok(tempfile::Builder::new().prefix("screenshot-").suffix(".png").tempfile_in(folder)?.keep()?.1)
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    files::replace(path, bytes, Access::Shared).map_err(|cause| Fault::File { path: path.into(), cause })
}
