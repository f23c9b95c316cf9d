//! Giving files to a page. The system's file chooser never opens: the request for it is kept until files are named.

use std::path::PathBuf;

use kashsearch_page::dom::Key;
use kashsearch_page::geometry::Point;
use kashsearch_report::notice::Notice;
use serde::Deserialize;
use serde_json::json;

use super::{State, Tab};
use crate::Result;
use crate::cdp::{Done, Event, Session};

/// The bit of a drag's operations that stands for copying.
const COPY: u8 = 1;

/// A file chooser that a page has asked for.
#[derive(Clone)]
pub struct Chooser {
    session: Session,
    /// The file input that it fills.
    input: u64,
    /// Whether it takes more than one file.
    pub takes_several: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opened {
    mode: String,
    backend_node_id: Option<u64>,
}

impl Tab {
    /// The chooser that the latest action opened.
    pub fn chooser(&self) -> Option<Chooser> {
        self.state.lock().chooser.clone()
    }

    /// Answers a chooser with files.
    pub async fn choose_files(&self, chooser: &Chooser, files: &[PathBuf]) -> Result<()> {
        self.journal.withdraw(&Notice::FileChooser);
        let params = json!({ "backendNodeId": chooser.input, "files": files });
        self.deliver(chooser.session.call::<Done>("DOM.setFileInputFiles", params)).await
    }

    /// Gives files to a file input.
    pub async fn set_files(&self, input: Key, files: &[PathBuf]) -> Result<()> {
        self.act_in_frame_of(input)?;
        let frame = self.frame_showing(input.document)?;
        self.deliver(frame.call_on::<Done>(input.element, "DOM.setFileInputFiles", json!({ "files": files }))).await
    }

    /// Drops files on the element `zone`, which lies at `at`, and says whether it took them.
    pub async fn drop_files(&self, zone: Key, at: Point, files: &[PathBuf]) -> Result<bool> {
        let load = json!({ "items": [], "files": files, "dragOperationsMask": COPY });
        self.carry("dragEnter", &load, at).await?;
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
