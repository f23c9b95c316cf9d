//! Giving files to a page. The system's file chooser never opens: the request for it is kept until files are named.

use std::path::{Path, PathBuf};

use kashsearch_page::dom::Key;
use kashsearch_page::geometry::Point;
use kashsearch_report::notice::Notice;
use serde::Deserialize;
use serde_json::json;

use super::takeover::{Node, announce};
use super::{State, Tab};
use crate::cdp::protocol::SetFileInputFilesParams;
use crate::cdp::protocol::dom::BackendNodeId;
use crate::cdp::protocol::input::DispatchDragEventType::DragEnter;
use crate::cdp::{Done, Event, Session};
use crate::{Error, Result};

/// The bit of a drag's operations that stands for copying.
const COPY: u8 = 1;

/// A file chooser that a page has asked for.
#[derive(Clone)]
pub struct Chooser {
    session: Session,
    /// The file input that it fills.
    input: BackendNodeId,
    /// Whether it takes more than one file.
    pub takes_several: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opened {
    mode: String,
    backend_node_id: Option<BackendNodeId>,
}

/// A file as a file input holds it.
#[derive(Deserialize)]
pub(super) struct HeldFile {
    name: String,
    size: u64,
}

impl HeldFile {
    /// A browser that cannot read a path, as one on another machine cannot, holds an empty file of that name.
    fn is(&self, path: &Path) -> bool {
        let is_empty = || path.metadata().is_ok_and(|metadata| metadata.len() == 0);
        path.file_name().is_some_and(|name| *name == *self.name) && (self.size > 0 || is_empty())
    }
}

impl Tab {
    /// The chooser that the latest action opened.
    pub fn chooser(&self) -> Option<Chooser> {
        self.state.lock().chooser.clone()
    }

    /// Answers a chooser with files.
    pub async fn choose_files(&self, chooser: &Chooser, files: &[PathBuf]) -> Result<()> {
        self.journal.withdraw(&Notice::FileChooser);
        self.fill_file_input(&chooser.session, chooser.input, files).await
    }

    /// Gives files to a file input.
    pub async fn set_files(&self, input: Key, files: &[PathBuf]) -> Result<()> {
        #[derive(Deserialize)]
        struct Described {
            node: Node,
        }
        self.act_in_frame_of(input)?;
        let frame = self.frame_showing(input.document)?;
        let Described { node } = frame.describe(input.element).await?;
        self.fill_file_input(&frame.session, node.backend_node_id, files).await
    }

    /// Chrome reports success whatever became of the files, so the input is read back.
    async fn fill_file_input(&self, session: &Session, input: BackendNodeId, files: &[PathBuf]) -> Result<()> {
        self.state.lock().held_files = None;
        self.answer(session, announce(session, "kashsearch:file-input", input)).await?;
        let paths = files.iter().map(|path| path.to_string_lossy().into()).collect();
        self.deliver(session.call::<Done>(&SetFileInputFilesParams { backend_node_id: input, files: paths })).await?;
        let Some(held) = self.state.lock().held_files.take() else { return Ok(()) };
        match files.iter().find(|path| !held.iter().any(|file| file.is(path))) {
            Some(path) => Err(Error::FileNotAttached(path.clone())),
            None => Ok(()),
        }
    }

    /// Drops files on the element `zone`, which lies at `at`, and says whether it took them.
    pub async fn drop_files(&self, zone: Key, at: Point, files: &[PathBuf]) -> Result<bool> {
        let load = json!({ "items": [], "files": files, "dragOperationsMask": COPY });
        self.carry(DragEnter, &load, at).await?;
        self.drop_load(&load, zone, at).await
    }

    pub(super) fn observe_chooser(&self, state: &mut State, session: &Session, event: &Event<'_>) -> Option<()> {
        let Opened { mode, backend_node_id } = event.read()?;
        state.chooser = backend_node_id.map(|input| Chooser {
            session: session.clone(),
            input,
            takes_several: mode == "selectMultiple",
        });
        self.journal.note(match state.chooser {
            Some(_) => Notice::FileChooser,
            None => Notice::Note("the page asked for direct access to files, which is never granted".into()),
        });
        Some(())
    }
}
