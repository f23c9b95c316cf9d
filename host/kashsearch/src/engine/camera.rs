//! Gathers what a report shows of a step: pictures, requests and the console.
//!
//! Invariant: a step goes the same way with a report as without. A picture that cannot be taken is left out.

use std::sync::Arc;

use kashsearch_browser::Align;
use kashsearch_language::action::Action;
use kashsearch_page::dom::Key;
use kashsearch_page::refs::Label;
use kashsearch_page::{Node, Page};
use kashsearch_report::log::Entry;
use kashsearch_report::traffic::mask_credentials;
use kashsearch_trace::{Picture, Step, StepStatus};

use super::session::Session;

/// A script or a collection may take a thousand steps in one call.
const MAX_PICTURES_A_CALL: usize = 50;

/// The pictures of the step or call that is under way.
#[derive(Default)]
pub(super) struct Camera {
    kept: Vec<Picture>,
    /// That of the latest attempt at an action, until the action goes through.
    attempted: Option<Picture>,
}

impl Session {
    /// Pictures the targets of `action`, if there is to be a report.
    pub(super) async fn picture_targets(&mut self, page: &Page, action: &Action<Key>) {
        let has_room = self.camera.as_ref().is_some_and(|camera| camera.kept.len() < MAX_PICTURES_A_CALL);
        let targets = Vec::from_iter(action.targets().into_iter().filter_map(|(key, _)| page.find(*key)));
        let Some(first) = targets.first().filter(|_| has_room) else { return };
        let caption = format!("{} {}", action.verb(), Label::with_ref(*first, None).name);
        // The action would scroll there anyway.
        if let (Ok(tab), drawn) = (self.tab().await, first.pointer_target())
            && drawn.is_visible()
            && !drawn.is_on_screen()
        {
            let _ = tab.scroll_to(drawn.key(), Align::Center).await;
        }
        let picture = self.picture(&Vec::from_iter(targets.iter().map(|node| node.pointer_target().key()))).await;
        if let Some(camera) = &mut self.camera {
            camera.attempted = picture.map(|picture| Picture { caption, ..picture });
        }
    }

    /// The action that was last pictured has gone through.
    pub(super) fn keep_picture(&mut self) {
        if let Some(Camera { kept, attempted }) = &mut self.camera {
            kept.extend(attempted.take());
        }
    }

    /// Completes `step`, which has just ended. Its result is pictured if it `shows_result`, failed or had no target.
    pub(super) async fn complete_trace(&mut self, step: &mut Step, shows_result: bool) {
        if let Some(Camera { kept, attempted }) = self.camera.as_mut().map(std::mem::take) {
            step.pictures = kept.into_iter().chain(attempted).collect();
            if shows_result || step.status == StepStatus::Failed || step.pictures.is_empty() {
                step.pictures.extend(self.picture(&[]).await);
            }
            step.url = self.latest.as_ref().map(|page| mask_credentials(page.url())).unwrap_or_default();
        }
        step.log = self.take_log();
    }

    /// The requests and console messages since this was last called.
    pub(super) fn take_log(&mut self) -> Vec<Entry> {
        self.living_context().map(|context| context.read_log(&mut self.log_mark)).unwrap_or_default()
    }

    async fn picture(&mut self, targets: &[Key]) -> Option<Picture> {
        let (page, tab) = (self.look_unseen().await?, self.tab().await.ok()?);
        let concealed = Vec::from_iter(self.secrets.nodes_showing(&page).into_iter().map(Node::key));
        let data = tab.compact_screenshot(&concealed).await.ok()?;
        let targets = targets.iter().filter_map(|key| page.find(*key)).filter(|it| it.is_visible()).map(Node::rect);
        Some(Picture { data, screen: page.viewport(), targets: targets.collect(), caption: String::new() })
    }

    /// The current page, which the agent does not thereby count as having seen.
    async fn look_unseen(&mut self) -> Option<Arc<Page>> {
        self.living_context()?.current_number()?;
        let seen = self.seen.clone();
        let page = self.look().await.ok();
        self.seen = seen;
        page
    }
}
