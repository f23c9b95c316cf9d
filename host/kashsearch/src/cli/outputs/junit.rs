//! Writes a JUnit report, and beside it the screenshots of its failures.

use std::path::{Path, PathBuf};
use std::{env, fs};

use kashsearch_trace::{Flow, junit};

use crate::cli::report::Fault;
use crate::files::{self, Access};

const MAX_PICTURE_NAMES: usize = 1000;

/// Writes the report to `path`, which is absolute, and gives the screenshots' paths.
pub(super) fn write(path: &Path, flows: &[Flow]) -> Result<Vec<PathBuf>, Fault> {
    // A pipe or a device has nothing beside it, and holds no earlier report.
    let is_file = !files::is_special(path);
    if is_file {
        remove_earlier_pictures(path);
    }
    let picture = |flow: &Flow| flow.screenshot.as_ref().filter(|_| is_file).map(|png| write_picture(path, png));
    let pictures = flows.iter().map(|flow| picture(flow).transpose()).collect::<Result<Vec<_>, _>>()?;
    let attached = flows.iter().zip(&pictures).map(|(flow, picture)| (flow, picture.as_deref().map(relative)));
    super::write(path, &junit::render(&Vec::from_iter(attached))?)?;
    Ok(pictures.into_iter().flatten().collect())
}

/// CI servers look for an attachment from the project's folder. Outside that, it is named from the report's.
fn relative(picture: &Path) -> String {
    let working = env::current_dir().unwrap_or_default();
    let path = picture.strip_prefix(working).ok().or(picture.file_name().map(Path::new)).unwrap_or(picture);
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The names that the pictures beside the report at `path` may have: `report.png`, `report-2.png` and so on.
fn picture_names(path: &Path) -> impl Iterator<Item = PathBuf> {
    (1..=MAX_PICTURE_NAMES).map(move |number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(if number == 1 { ".png".into() } else { format!("-{number}.png") });
        path.with_file_name(name)
    })
}

/// Removes the pictures that the report at `path` refers to, since that report is about to be replaced.
fn remove_earlier_pictures(path: &Path) {
    let earlier = fs::read_to_string(path).unwrap_or_default();
    let attached = Vec::from_iter(junit::attachments(&earlier).map(PathBuf::from));
    for picture in picture_names(path).filter(|it| attached.iter().any(|other| other.file_name() == it.file_name())) {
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
