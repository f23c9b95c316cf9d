//! Keeps a copy of every document in a tab, and builds the page from them.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use kashsearch_page::Page;
use kashsearch_page::dom::{Capture, Document, DocumentId, ElementId, Key};
use kashsearch_page::secrets::Secrets;
use kashsearch_report::notice::{LiveMessage, Notice};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use tokio::time::timeout;

use super::Tab;
use super::frames::Frame;
use super::takeover::catch_up;
use crate::cdp::{CALL_LIMIT, Done};
use crate::settle::NAVIGATION_LIMIT;
use crate::{Error, Result, cdp};

/// How long a frame in another process may hold up a capture. Past that, its last copy is used.
const FRAME_LIMIT: Duration = Duration::from_secs(1);
/// How often a capture starts again because the page navigated under it.
const ATTEMPTS: usize = 5;

/// The page now, and what came and went since the last capture.
pub struct Snapshot {
    /// The page. It is the same allocation as the last one if nothing has changed.
    pub page: Arc<Page>,
    /// Messages that were shown at some point.
    pub live_messages: Vec<LiveMessage>,
    /// The fields that kept a form from being sent, with the browser's reasons.
    pub rejected: Vec<(Key, String)>,
    /// Whether a frame did not answer in time, so that the page lacks it or has an old copy of it.
    pub has_busy_frame: bool,
}

/// What the agent sends.
#[derive(Deserialize)]
struct Report {
    serial: u64,
    /// The frame elements that are shown.
    frames: Vec<ElementId>,
    rejected: Vec<(ElementId, String)>,
    capture: Capture,
}

struct Copy {
    document: Document,
    /// Which of the agent's reports it is current with.
    serial: u64,
    frame_elements: Vec<ElementId>,
    /// The frame that each frame element holds, once that has been asked.
    frame_ids: FxHashMap<ElementId, Arc<str>>,
}

#[derive(Default)]
pub(super) struct Model {
    copies: FxHashMap<DocumentId, Copy>,
    embedded: FxHashMap<Key, DocumentId>,
    /// None once a copy has changed.
    page: Option<Arc<Page>>,
    rejected: Vec<(Key, String)>,
    has_busy_frame: bool,
    /// Whether the page goes without a frame that the running action may not read.
    has_withheld_frame: bool,
    /// The revision of the secrets that the copies were redacted with.
    redacted_at: u64,
}

impl Model {
    fn serial(&self, frame: &Frame) -> u64 {
        self.copies.get(&frame.document).map_or(0, |copy| copy.serial)
    }

    /// Takes out of the copies what has become a secret since they were made.
    fn scrub(&mut self, secrets: &Secrets) {
        if self.redacted_at == secrets.revision() {
            return;
        }
        self.redacted_at = secrets.revision();
        for copy in self.copies.values_mut() {
            let mut capture = copy.document.to_capture();
            secrets.scrub_capture(copy.document.id(), &mut capture);
            copy.document.apply(capture);
        }
        self.page = None;
    }

    fn apply(&mut self, document: DocumentId, json: &str, is_cut_off: bool, secrets: &Secrets) -> Result<()> {
        let unreadable = |error: serde_json::Error| Error::Protocol { method: "capture", message: error.to_string() };
        let Report { serial, frames, rejected, mut capture } = cdp::parse(json).map_err(unreadable)?;
        capture.summary.cut_off = is_cut_off;
        secrets.scrub_capture(document, &mut capture);
        let copy = self.copies.entry(document).or_insert_with(|| Copy {
            document: Document::new(document),
            serial,
            frame_elements: Vec::new(),
            frame_ids: FxHashMap::default(),
        });
        copy.frame_ids.retain(|element, _| frames.contains(element));
        (copy.serial, copy.frame_elements) = (serial, frames);
        if copy.document.apply(capture) {
            self.page = None;
        }
        self.rejected.extend(rejected.into_iter().map(|(field, message)| (Key::element(document, field), message)));
        Ok(())
    }
}

impl Tab {
    /// Reads what has changed in the tab's documents, without the secrets in it.
    pub async fn capture(&self) -> Result<Snapshot> {
        let (mut model, secrets) = (self.model.lock().await, &self.journal.secrets);
        // What an earlier step left pending is no news once this capture shows its result.
        let finished = self.state.lock().activity.take_finished();
        finished.into_iter().for_each(|what| self.journal.withdraw(&Notice::Pending(what)));
        self.check_fence().await?;
        let mut attempts = 1;
        let page = loop {
            self.arrive().await?;
            match self.refresh(&mut model, secrets).await {
                Err(Error::DocumentGone) if attempts < ATTEMPTS => attempts += 1,
                page => break page?,
            }
        };
        self.check_captured(page.url())?;
        let mut live_messages = std::mem::take(&mut self.state.lock().live_messages);
        // A message does not say which frame showed it.
        live_messages.retain(|_| !model.has_withheld_frame);
        Ok(Snapshot {
            page,
            live_messages,
            rejected: std::mem::take(&mut model.rejected),
            has_busy_frame: model.has_busy_frame,
        })
    }

    /// Forgets the copies, so that the next capture reads everything again.
    pub async fn forget_captures(&self) {
        *self.model.lock().await = Model::default();
    }

    async fn refresh(&self, model: &mut Model, secrets: &Secrets) -> Result<Arc<Page>> {
        self.state.lock().has_changed = false;
        let top = self.top_frame().await?;
        let report = self.report_of(&top, model.serial(&top)).await?;
        // Few pages have any, so the browser searches while the page is built here.
        let has_found_roots = self.search_for_declared_roots();
        let page = self.assemble(&top, &report, model, secrets).await;
        if !has_found_roots.await {
            return page;
        }
        self.assemble(&top, &self.report_of(&top, model.serial(&top)).await?, model, secrets).await
    }

    /// Builds the page from the `report` of its top frame, and those of the frames within.
    async fn assemble(&self, top: &Frame, report: &str, model: &mut Model, secrets: &Secrets) -> Result<Arc<Page>> {
        let is_cut_off = |frame: &Frame| self.state.lock().network.is_cut_off(&frame.id);
        model.apply(top.document, report, is_cut_off(top), secrets)?;
        model.has_busy_frame = false;
        let mut embedded = FxHashMap::default();
        let mut level = vec![top.clone()];
        while !level.is_empty() {
            let mut inner = Vec::new();
            for parent in &level {
                for (owner, frame) in self.frames_in(parent, model).await {
                    embedded.insert(owner, frame.document);
                    inner.push(frame);
                }
            }
            let ask = |frame: &Frame| frame.ask_within::<String>(FRAME_LIMIT, "capture", &[model.serial(frame).into()]);
            let reports = join_all(inner.iter().map(ask).collect::<Vec<_>>()).await;
            level.clear();
            for (frame, report) in inner.into_iter().zip(reports) {
                model.has_busy_frame |= matches!(report, Err(Error::Timeout(_)));
                if let Ok(json) = report {
                    model.apply(frame.document, &json, is_cut_off(&frame), secrets)?;
                    level.push(frame);
                }
            }
        }

        model.copies.retain(|document, _| self.shows(*document));
        // Last, since any of the reports may have brought a password to light.
        model.scrub(secrets);
        let fence = self.journal.fence();
        let is_withheld = |document: &DocumentId| {
            fence
                .as_ref()
                .zip(model.copies.get(document))
                .is_some_and(|(fence, copy)| !fence.shows(&copy.document.summary().url))
        };
        model.has_withheld_frame = embedded.extract_if(|_, document| is_withheld(document)).count() > 0;
        self.state.lock().frames.owners = embedded.iter().map(|(owner, document)| (*document, *owner)).collect();
        if let Some(page) = model.page.as_ref().filter(|_| embedded == model.embedded) {
            return Ok(Arc::clone(page));
        }
        let document = |id: &DocumentId| model.copies.get(id).map(|copy| &copy.document);
        let page =
            Page::build(document(&top.document).ok_or(Error::DocumentGone)?, |owner| document(embedded.get(&owner)?));
        model.embedded = embedded;
        Ok(Arc::clone(model.page.insert(Arc::new(page))))
    }

    /// A first report on a huge page can take longer than a script may, so the page shows first that it is not frozen.
    async fn report_of(&self, frame: &Frame, since: u64) -> Result<String> {
        if since > 0 {
            return self.ask(frame, "capture", &[since.into()]).await;
        }
        self.check()?;
        let sign_of_life = frame.ask_within::<Done>(CALL_LIMIT, "elementOf", &[0.into()]);
        let report = frame.ask_within(NAVIGATION_LIMIT, "capture", &[since.into()]);
        self.answer(&frame.session, sign_of_life).await?;
        self.answer(&frame.session, report).await
    }

    /// The frames that `parent` shows, each with its element. One that has no document yet is left out.
    async fn frames_in(&self, parent: &Frame, model: &mut Model) -> Vec<(Key, Frame)> {
        #[derive(Deserialize)]
        struct Described {
            node: Owner,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Owner {
            frame_id: Arc<str>,
        }
        let Some(Copy { frame_elements, frame_ids, .. }) = model.copies.get_mut(&parent.document) else {
            return Vec::new();
        };
        let frame_of = |id: &Arc<str>| self.state.lock().frames.get(id).cloned();
        // An element that was moved holds a new frame.
        let unknown: Vec<_> =
            frame_elements.iter().filter(|element| frame_ids.get(element).and_then(frame_of).is_none()).collect();
        let owners = join_all(unknown.iter().map(|element| parent.describe(**element))).await;
        for (element, owner) in unknown.into_iter().zip(owners) {
            frame_ids.extend(owner.map(|Described { node }| (*element, node.frame_id)));
        }
        let latecomers = frame_ids.values().filter_map(|id| self.state.lock().frames.latecomers.remove(id));
        join_all(latecomers.map(|session| async move { timeout(FRAME_LIMIT, catch_up(&session)).await })).await;
        frame_ids
            .iter()
            .filter_map(|(element, id)| Some((Key::element(parent.document, *element), frame_of(id)?)))
            .collect()
    }
}
