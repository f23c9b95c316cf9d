//! Pressing keys.

use kashsearch_language::keys::{Chord, Modifiers};
use kashsearch_page::{Node, Page};

use crate::Result;
use crate::engine::act::Attempt;

/// The keys by which widgets are worked, each with its virtual key code.
#[derive(Clone, Copy, strum::IntoStaticStr)]
pub(super) enum WidgetKey {
    Escape = 27,
    ArrowLeft = 37,
    ArrowUp = 38,
    ArrowRight = 39,
    ArrowDown = 40,
}

impl From<WidgetKey> for Chord {
    fn from(key: WidgetKey) -> Self {
        let name: &str = key.into();
        Self { modifiers: Modifiers::empty(), key: name.into(), code: name.into(), virtual_key: key as u8 }
    }
}

pub(super) fn select_all() -> Chord {
    let modifiers = if cfg!(target_os = "macos") { Modifiers::META } else { Modifiers::CONTROL };
    Chord { modifiers, ..Chord::typing('a') }
}

impl Attempt<'_> {
    /// `press X`, on `target` or else wherever the keyboard is.
    pub(super) async fn press(&mut self, page: &Page, target: Option<Node<'_>>, chords: &[Chord]) -> Result<()> {
        if let Some(node) = target {
            self.require_enabled(node)?;
            self.require_uncovered(node).await?;
        }
        for (index, chord) in chords.iter().enumerate() {
            let tab = self.session.tab().await?;
            tab.begin_action().await?;
            if let Some(node) = target.filter(|_| index == 0) {
                if !tab.focus(node.key()).await? {
                    return Err(self.unfit(node, "takes no keys; click it instead"));
                }
            } else if let Some(focused) = page.focused() {
                // The frame may have gone since, and the keys then go to the top document.
                let _ = tab.act_in_frame_of(focused.key());
            }
            tab.press(chord).await?;
            self.settle(&tab).await?;
        }
        Ok(())
    }

    /// Presses a key so many times, as one action.
    pub(super) async fn press_key(&mut self, key: WidgetKey, times: usize) -> Result<()> {
        let (tab, chord) = (self.session.tab().await?, Chord::from(key));
        tab.begin_action().await?;
        if let Some(focused) = self.session.latest.as_ref().and_then(|page| page.focused()) {
            tab.act_in_frame_of(focused.key())?;
        }
        for _ in 0..times {
            tab.press(&chord).await?;
        }
        self.settle(&tab).await
    }
}
