//! Clicking and hovering.

use kashsearch_browser::{Obstacle, Tab};
use kashsearch_language::action::ClickKind;
use kashsearch_page::geometry::Point;
use kashsearch_page::refs::Label;
use kashsearch_page::{Checked, Node, Role};
use kashsearch_text::list;
use kashsearch_widget::Dropdown;

use super::perform::Remark;
use crate::engine::act::Attempt;
use crate::{ActError, Result};

/// How often a press is aimed anew after something else came under the pointer.
const AIMS: usize = 3;
const MAX_COVER_BUTTONS: usize = 6;

impl Attempt<'_> {
    /// Clicks an element. A native select draws its list outside the page, so the list is told instead of opened.
    pub(super) async fn activate(&mut self, node: Node<'_>, kind: ClickKind, at: Option<Point>) -> Result<Remark> {
        if node.tag() == "option" {
            return self.choose(node).await;
        }
        if node.role() != Role::Select || node.pointer_target() != node || kind != ClickKind::Single {
            let tab = self.session.tab().await?;
            self.click(node, kind, at).await?;
            if tab.lacks_click() {
                return Ok(Some("pressed, but no click fired: the page changed under the pointer".into()));
            }
            return self.unmoved_tick(node, kind).await;
        }
        self.require_enabled(node)?;
        self.session.tab().await?.focus(node.key()).await?;
        let options = node.options().map(|option| Label::with_ref(option, None).name);
        Ok(Some(format!("select one of: {}", list(options, 20, "option"))))
    }

    /// Says so if a click has left a box, a radio or a switch as it was.
    async fn unmoved_tick(&mut self, node: Node<'_>, kind: ClickKind) -> Result<Remark> {
        let was = node.checked().filter(|_| kind == ClickKind::Single && node.role().is_checkable());
        if was.is_none() || self.read_back(node, |now| now.checked()).await.ok().flatten() != Some(was) {
            return Ok(None);
        }
        Ok(Some(match was {
            Some(Checked::Yes) if node.role() == Role::Radio => "it was checked already".into(),
            Some(Checked::Yes) => "the page left it checked".into(),
            _ => "the page left it not checked".into(),
        }))
    }

    pub(super) async fn click(&mut self, node: Node<'_>, kind: ClickKind, at: Option<Point>) -> Result<()> {
        self.require_enabled(node)?;
        let tab = self.session.tab().await?;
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
        let tab = self.session.tab().await?;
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
        let (target, modal) = (self.label(node), modal_over(node));
        let cover = match obstacle {
            Obstacle::Gone => return Err(ActError::Gone(target).into()),
            Obstacle::Covered(cover) => node.page().find(cover),
            Obstacle::Inert => modal,
            Obstacle::OutOfReach => modal.filter(|_| node.is_visible()),
        };
        Err(match cover {
            Some(cover) => self.covered(node, cover),
            None if obstacle == Obstacle::Inert => ActError::Inert(target),
            None => ActError::OutOfReach(target),
        }
        .into())
    }

    /// Refuses keys for what a person could not get at, though it may have the keyboard or be given it.
    pub(super) async fn require_uncovered(&mut self, node: Node<'_>) -> Result<()> {
        let cover = self.require_unblocked(node).await?;
        cover.map_or(Ok(()), |cover| Err(self.covered(node, cover).into()))
    }

    /// Refuses a field that is inert or behind a modal. Gives any other cover, which may be the field's own drawing.
    pub(super) async fn require_unblocked<'p>(&mut self, node: Node<'p>) -> Result<Option<Node<'p>>> {
        let tab = self.session.tab().await?;
        let aim = tab.aim(node.pointer_target().key(), None).await?;
        // The guard that aiming sets up would stop the click that Enter makes.
        tab.end_action();
        let is_own =
            |cover: Node<'_>| node.contains(cover) || Dropdown { opener: node, closed: node.page() }.owns(cover);
        let cover = match aim {
            Ok(_) | Err(Obstacle::Gone) => return Ok(None),
            // A widget in a modal may keep the hidden field that has its keyboard outside of it.
            Err(Obstacle::OutOfReach) if !node.is_visible() && node.page().focused() == Some(node) => return Ok(None),
            Err(Obstacle::Covered(cover)) => match node.page().find(cover) {
                Some(cover) if is_own(cover) => return Ok(None),
                cover => cover,
            },
            Err(Obstacle::Inert | Obstacle::OutOfReach) => None,
        };
        match modal_over(node) {
            Some(modal) => Err(self.covered(node, cover.unwrap_or(modal)).into()),
            None if aim == Err(Obstacle::Inert) => Err(ActError::Inert(self.label(node)).into()),
            None => Ok(cover),
        }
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

/// The modal that blocks the page, unless `node` is in one.
fn modal_over(node: Node<'_>) -> Option<Node<'_>> {
    let modals = || node.page().modals();
    modals().last().filter(|_| !modals().any(|modal| modal.contains(node)))
}
