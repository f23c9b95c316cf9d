//! Clicking and hovering.

use kashsearch_browser::{Obstacle, Tab};
use kashsearch_core::intent::ClickKind;
use kashsearch_core::widget::Dropdown;
use kashsearch_page::geometry::Point;
use kashsearch_page::refs::Label;
use kashsearch_page::{Node, Role};
use kashsearch_text::list;

use super::perform::Remark;
use crate::engine::session::Session;
use crate::{ActError, Result};

/// How often a press is aimed anew after something else came under the pointer.
const AIMS: usize = 3;
const MAX_COVER_BUTTONS: usize = 6;

impl Session {
    /// Clicks an element. A native select draws its list outside the page, so the list is told instead of opened.
    pub(super) async fn activate(&mut self, node: Node<'_>, kind: ClickKind, at: Option<Point>) -> Result<Remark> {
        if node.tag() == "option" {
            return self.choose(node).await;
        }
        if node.role() != Role::Select || node.pointer_target() != node || kind != ClickKind::Single {
            let tab = self.tab().await?;
            self.click(node, kind, at).await?;
            return Ok(tab
                .lacks_click()
                .then(|| "pressed, but no click fired: the page changed under the pointer".into()));
        }
        self.require_enabled(node)?;
        self.tab().await?.focus(node.key()).await?;
        let options = node.options().map(|option| Label::with_ref(option, None).name);
        Ok(Some(format!("select one of: {}", list(options, 20, "option"))))
    }

    pub(super) async fn click(&mut self, node: Node<'_>, kind: ClickKind, at: Option<Point>) -> Result<()> {
        self.require_enabled(node)?;
        let tab = self.tab().await?;
        for _ in 0..AIMS {
            tab.begin_action().await?;
            let point = self.aim(&tab, node, at).await?;
            tab.click(point, kind).await?;
            self.settle(&tab).await?;
            if !tab.has_missed() {
                return Ok(());
            }
        }
        Err(ActError::Elusive(self.label(node)).into())
    }

    pub(super) async fn hover(&mut self, node: Node<'_>) -> Result<()> {
        let tab = self.tab().await?;
        tab.begin_action().await?;
        let point = self.aim(&tab, node, None).await?;
        tab.move_pointer(point).await?;
        self.settle(&tab).await
    }

    /// The point on screen at which a pointer reaches `node`.
    pub(super) async fn aim(&mut self, tab: &Tab, node: Node<'_>, at: Option<Point>) -> Result<Point> {
        let obstacle = match tab.aim(node.pointer_target().key(), at).await? {
            Ok(point) => return Ok(point),
            Err(obstacle) => obstacle,
        };
        let target = self.label(node);
        Err(match obstacle {
            Obstacle::Gone => ActError::Gone(target),
            Obstacle::OutOfReach => ActError::OutOfReach(target),
            Obstacle::Covered(cover) => match node.page().find(cover) {
                Some(cover) => self.covered(node, cover),
                None => ActError::OutOfReach(target),
            },
        }
        .into())
    }

    /// Refuses keys for what a person could not get at, though it may have the keyboard or be given it.
    pub(super) async fn require_uncovered(&mut self, node: Node<'_>) -> Result<()> {
        let tab = self.tab().await?;
        let aim = tab.aim(node.pointer_target().key(), None).await?;
        // The guard that aiming sets up would stop the click that Enter makes.
        tab.end_action();
        let Err(Obstacle::Covered(cover)) = aim else { return Ok(()) };
        let Some(cover) = node.page().find(cover) else { return Ok(()) };
        let is_own = node.contains(cover) || Dropdown { opener: node, closed: node.page() }.owns(cover);
        if is_own { Ok(()) } else { Err(self.covered(node, cover).into()) }
    }

    fn covered(&mut self, node: Node<'_>, hit: Node<'_>) -> ActError {
        let page = node.page();
        let apart = || hit.lineage().take_while(|outer| !outer.contains(node));
        let modals: Vec<_> = page.modals().filter(|modal| !modal.contains(node)).collect();
        let layer = page.dialogs().find(|dialog| apart().any(|outer| outer == *dialog));
        let layer = layer.or(modals.last().copied()).or_else(|| apart().filter(|outer| outer.is_pinned()).last());
        let cover = layer.or(hit.control()).unwrap_or(hit);

        let is_offered = |control: &Node<'_>| control.is_control() && control.is_on_screen();
        let mut buttons: Vec<_> = cover.descendants().filter(is_offered).collect();
        buttons.sort_by_key(|control| control.role() == Role::Link);
        ActError::Covered {
            target: self.label(node),
            cover: Box::new(Label {
                kind: if cover.role() == Role::Generic { "overlay" } else { self.label(cover).kind },
                ..self.label(cover)
            }),
            buttons: buttons.into_iter().take(MAX_COVER_BUTTONS).map(|button| self.label(button)).collect(),
        }
    }
}
