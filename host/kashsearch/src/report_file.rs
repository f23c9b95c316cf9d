//! The file of `--report`.

use std::io;
use std::path::PathBuf;
use std::time::Instant;

use jiff::ZonedDateTime;
use kashsearch_trace::Flow;
use kashsearch_trace::html::{Report, Subject};

use crate::files::{self, Access};

/// An HTML report on work that begins as this is made.
pub(crate) struct ReportFile {
    pub path: PathBuf,
    began: (ZonedDateTime, Instant),
}

impl ReportFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, began: (ZonedDateTime::now(), Instant::now()) }
    }

    pub fn write(&self, subject: Subject, title: &str, flows: &[Flow]) -> io::Result<()> {
        let (began, ms) =
            (self.began.0.strftime("%-d %B %Y, %H:%M %Z").to_string(), self.began.1.elapsed().as_millis());
        let page = Report { subject, title, began: &began, ms: ms as u64, flows };
        files::replace(&self.path, page.to_string().as_bytes(), Access::Shared)
    }
}

/// A report replaces its file, so a slip such as `--report flow.json` is refused.
pub(crate) fn parse_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_page = [".html", ".htm"].iter().any(|end| text.to_lowercase().ends_with(end));
    is_page.then(|| text.into()).ok_or("it is a web page, so end its name with .html")
}
