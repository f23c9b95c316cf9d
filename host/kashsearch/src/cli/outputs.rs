//! The files that a tool's command writes. The caller's own process writes them, whatever became of the command.

mod junit;

use std::io;
use std::path::{Path, PathBuf};

use kashsearch_browser::create_private_folder;
use kashsearch_trace::Flow;
use kashsearch_trace::html::Subject;

use super::report::{Fault, Report};
use crate::files::{self, Access};
use crate::report_file::ReportFile;

pub(super) struct Outputs {
    pub home: PathBuf,
    /// Where a screenshot goes; by default to a new file in `home`.
    pub screenshot: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub html: Option<ReportFile>,
    /// The recording or the folder that those two report on.
    pub subject: String,
}

impl Outputs {
    /// Writes the files, and names them in the report.
    pub(super) fn write(self, mut report: Report) -> Result<Report, Fault> {
        if let Some(png) = report.picture.take() {
            let path = self.screenshot.map_or_else(|| new_screenshot(&self.home), std::path::absolute)?;
            write(&path, &png)?;
            let size = std::mem::replace(&mut report.text, path.display().to_string());
            let is_reduced = report.data["answer"]["screenshot"]["scale"].as_f64().is_some_and(|scale| scale < 1.0);
            report.asides.extend(is_reduced.then_some(size));
            report.data["path"] = report.text.clone().into();
        }
        // A replay that never started still has to show as a fault.
        if report.flows.is_empty() && (self.junit.is_some() || self.html.is_some()) {
            report.flows.push(Flow::broken(self.subject.clone(), report.text.clone()));
        }
        if let Some(path) = self.junit {
            let pictures = junit::write(&std::path::absolute(path)?, &report.flows)?;
            report.text.extend(pictures.iter().map(|picture| format!("\nscreenshot: {}", picture.display())));
        }
        if let Some(html) = self.html {
            let written = html.write(Subject::Flows, &self.subject, &report.flows);
            written.map_err(|cause| Fault::File { path: html.path.clone(), cause })?;
            report.text += &format!("\nreport: {}", html.path.display());
        }
        Ok(report)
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
