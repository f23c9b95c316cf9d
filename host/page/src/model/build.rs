//! Flattens documents into the arena, working out where each node is and whether it can be seen.

use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::{Entry, Marks, NodeId, Omission, Page, Role, Visibility};
use crate::dom::{Child, Document, Element, Flags, Key};
use crate::geometry::Rect;

/// Stands in for the root of a document that has none, so that every page has a root.
static BLANK: LazyLock<Arc<Element>> = LazyLock::new(|| Arc::new(Element { tag: "html".into(), ..Element::default() }));

/// What the ancestors of a node leave of the plane.
#[derive(Clone, Copy)]
struct Clip {
    /// What is drawn on screen now.
    screen: Rect,
    /// What scrolling could bring there.
    reach: Rect,
}

impl Clip {
    fn within(self, element: &Element, rect: Rect) -> Self {
        let mut window = Rect::EVERYWHERE;
        if element.flags.contains(Flags::CLIPS_X) {
            (window.x, window.width) = (rect.x, rect.width);
        }
        if element.flags.contains(Flags::CLIPS_Y) {
            (window.y, window.height) = (rect.y, rect.height);
        }
        if window == Rect::EVERYWHERE {
            return self;
        }
        // A box of one pixel is how text is kept for screen readers alone.
        let is_shut = window.width <= 1 || window.height <= 1 || !window.intersects(self.reach);
        let reach = match (is_shut, element.flags.contains(Flags::SCROLLS)) {
            (true, _) => Rect::default(),
            (false, true) => Rect::EVERYWHERE,
            (false, false) => self.reach,
        };
        Self { screen: self.screen.intersection(window), reach }
    }
}

/// What a node inherits from its parent.
#[derive(Clone, Copy)]
struct Context<'a> {
    document: &'a Document,
    parent: Option<NodeId>,
    parent_rect: Rect,
    visibility: Visibility,
    marks: Marks,
    in_content: bool,
    flowing: Clip,
    absolute: Clip,
    fixed: Clip,
}

impl<'a> Context<'a> {
    /// The context of a document that is shown through `window`, of which `screen` is on screen.
    fn of_document(document: &'a Document, window: Rect, screen: Rect) -> Self {
        let summary = document.summary();
        let (x, y) = (window.x.saturating_sub(summary.viewport.x), window.y.saturating_sub(summary.viewport.y));
        // Whatever lies below a page lengthens it, also where layout is put off until scrolling comes near.
        let reach = Rect { height: Rect::EVERYWHERE.height, ..summary.extent }.moved(x, y);
        let clip = Clip { screen, reach };
        Self {
            document,
            parent: None,
            parent_rect: Rect::new(x, y, 0, 0),
            visibility: Visibility::Visible,
            marks: Marks::empty(),
            in_content: false,
            flowing: clip,
            absolute: clip,
            fixed: Clip { screen, reach: window },
        }
    }
}

/// An element whose children are being added.
struct Open<'a> {
    element: &'a Arc<Element>,
    inner: Context<'a>,
    next_child: usize,
    texts: u32,
}

pub(super) fn flatten<'a>(top: &'a Document, embedded: impl Fn(Key) -> Option<&'a Document>) -> Page {
    let mut page = Page {
        entries: Vec::with_capacity(top.element_count() * 2),
        summary: top.summary().clone(),
        documents: vec![top.id()],
        truncated: top.summary().truncated,
        omission: Omission::of(top.summary(), Omission::EndOfPage),
        focus: None,
        target: None,
        dialogs: Vec::new(),
        modals: Vec::new(),
        headings: Vec::new(),
        html_ids: FxHashMap::default(),
        marked_names: FxHashMap::default(),
        by_key: OnceLock::new(),
        outline: OnceLock::new(),
    };
    let viewport = top.summary().viewport;
    let root = top.element(top.summary().root).unwrap_or(&*BLANK);
    let mut stack = vec![open(&mut page, root, Context::of_document(top, viewport, viewport))];

    while let Some(current) = stack.last_mut() {
        let (element, context, index) = (current.element, current.inner, current.next_child);
        current.next_child += 1;
        match element.children.get(index) {
            Some(Child::Element(id)) => {
                let Some(child) = context.document.element(*id) else { continue };
                let opened = open(&mut page, child, context);
                let frame = enter_frame(&mut page, &opened, &embedded);
                stack.push(opened);
                stack.extend(frame);
            }
            Some(text) => {
                current.texts += 1;
                let key = Key { document: context.document.id(), element: element.id, text: current.texts };
                add_text(&mut page, key, element, index, text, &context);
            }
            None => {
                stack.pop();
                close(&mut page, &context);
            }
        }
    }
    page
}

fn open<'a>(page: &mut Page, element: &'a Arc<Element>, outer: Context<'a>) -> Open<'a> {
    let id = NodeId(page.entries.len() as u32);
    let (flags, summary) = (element.flags, outer.document.summary());
    let rect = element.rect.moved(outer.parent_rect.x, outer.parent_rect.y);
    let role = Role::of(element, outer.in_content);
    let clip = if flags.contains(Flags::FIXED) {
        outer.fixed
    } else if flags.contains(Flags::ABSOLUTE) {
        outer.absolute
    } else {
        outer.flowing
    };

    let mut inner = Context { parent: Some(id), parent_rect: rect, flowing: clip.within(element, rect), ..outer };
    if flags.contains(Flags::POSITIONED) {
        inner.absolute = inner.flowing;
    }
    if flags.contains(Flags::UNRENDERED) {
        inner.visibility = Visibility::Hidden;
    } else if flags.contains(Flags::TRANSPARENT) {
        inner.visibility = inner.visibility.max(Visibility::Concealed);
    }
    inner.in_content |= matches!(role, Role::Article | Role::Region | Role::Main | Role::Aside | Role::Dialog);
    let flag = |mark, is_set| if is_set { mark } else { Marks::empty() };
    inner.marks |= flag(Marks::DISABLED, element.attribute("aria-disabled") == Some("true"))
        | flag(Marks::CHURNING, summary.churn.contains(&element.id))
        | flag(Marks::PINNED, flags.contains(Flags::FIXED))
        // A page of changes may colour a deletion instead of striking it.
        | flag(Marks::STRUCK, &*element.tag == "del" || element.attribute("role") == Some("deletion"))
        | flag(Marks::ANNOTATION, matches!(&*element.tag, "rt" | "rtc" | "rp" | "annotation" | "annotation-xml"));
    let marks = inner.marks | flag(Marks::STRUCK, flags.contains(Flags::STRUCK));
    inner.marks |= flag(Marks::FORMULA, &*element.tag == "math");

    // Styled widgets lay a transparent native field over their own drawing of it.
    let is_overlaid_field = matches!(role, Role::CheckBox | Role::Radio | Role::Switch | Role::File | Role::Select)
        && !flags.contains(Flags::UNRENDERED)
        && rect.width.min(rect.height) > 4;
    let inherited = if is_overlaid_field { outer.visibility } else { inner.visibility };
    let (visibility, on_screen) = judge(rect, clip, inherited, flags);

    if summary.focus == Some(element.id) && (page.focus.is_none() || page.focus_is_on_frame_around(id)) {
        page.focus = Some(id);
    }
    if outer.document.id() == page.document() {
        if summary.target == Some(element.id) {
            page.target = Some(id);
        }
        if summary.overlays.contains(&element.id) {
            page.modals.push(id);
        }
    }
    if let Some(html_id) = element.attribute("id") {
        page.html_ids.entry((outer.document.id(), element.scope, html_id.into())).or_insert(id);
    }
    page.entries.push(Entry {
        key: Key::element(outer.document.id(), element.id),
        element: Arc::clone(element),
        child: 0,
        parent: outer.parent,
        end: NodeId(u32::MAX),
        role,
        visibility,
        marks: marks | on_screen,
        rect,
        name: Box::default(),
        control: None,
        proxy: None,
    });
    Open { element, inner, next_child: 0, texts: 0 }
}

fn enter_frame<'a>(
    page: &mut Page,
    frame: &Open<'a>,
    embedded: impl Fn(Key) -> Option<&'a Document>,
) -> Option<Open<'a>> {
    let entry = page.entries.last().filter(|entry| entry.role == Role::Frame)?;
    let document = embedded(entry.key).filter(|document| !page.documents.contains(&document.id()))?;
    let root = document.element(document.summary().root)?;
    let context = Context {
        parent: frame.inner.parent,
        visibility: entry.visibility,
        marks: frame.inner.marks,
        ..Context::of_document(document, entry.rect, frame.inner.flowing.screen.intersection(entry.rect))
    };
    page.documents.push(document.id());
    page.truncated |= document.summary().truncated;
    page.omission = page.omission.or(Omission::of(document.summary(), Omission::EndOfFrame));
    Some(open(page, root, context))
}

fn add_text(page: &mut Page, key: Key, parent: &Arc<Element>, index: usize, text: &Child, context: &Context<'_>) {
    let rect = match text {
        Child::PlacedText(_, rect) => rect.moved(context.parent_rect.x, context.parent_rect.y),
        _ => context.parent_rect,
    };
    // A pseudo-element has a style of its own, and may replace the text of an element that hides its own.
    let is_generated = matches!(text, Child::Generated { .. });
    let flags = if is_generated { parent.flags - Flags::TEXTLESS - Flags::INVISIBLE } else { parent.flags };
    let inherited = if flags.contains(Flags::TEXTLESS) {
        context.visibility.max(Visibility::Concealed)
    } else {
        context.visibility
    };
    // White space has no box to speak of, yet it parts the words around it.
    let is_blank = matches!(text, Child::Text(text) if text.trim().is_empty());
    let (visibility, on_screen) = judge(rect, context.flowing, inherited, flags);
    let struck = if flags.contains(Flags::STRUCK) { Marks::STRUCK } else { Marks::empty() };
    page.entries.push(Entry {
        key,
        element: Arc::clone(parent),
        child: index as u32,
        parent: context.parent,
        end: NodeId(page.entries.len() as u32 + 1),
        role: Role::Text,
        visibility: if is_blank { inherited } else { visibility },
        marks: context.marks | on_screen | struck,
        rect,
        name: Box::default(),
        control: None,
        proxy: None,
    });
}

fn judge(rect: Rect, clip: Clip, inherited: Visibility, flags: Flags) -> (Visibility, Marks) {
    let visibility = if flags.contains(Flags::INVISIBLE) {
        Visibility::Hidden
    } else if !rect.intersects(clip.reach) || (rect.width <= 1 && rect.height <= 1) {
        inherited.max(Visibility::Concealed)
    } else {
        inherited
    };
    let on_screen = visibility == Visibility::Visible && rect.intersects(clip.screen);
    (visibility, if on_screen { Marks::ON_SCREEN } else { Marks::empty() })
}

/// Ends an element. One that has no area itself, such as a wrapper of floats, is seen through its children.
fn close(page: &mut Page, inner: &Context<'_>) {
    let Some(id) = inner.parent else { return };
    page.entry_mut(id).end = NodeId(page.entries.len() as u32);
    let node = page.node(id);
    if !node.rect().is_empty() || inner.visibility != Visibility::Visible {
        return;
    }
    let drawn = node.children().filter(|child| child.is_visible() && !child.is_blank());
    let (rect, on_screen) = drawn.fold((Rect::default(), false), |(rect, on_screen), child| {
        (rect.union(child.rect()), on_screen || child.is_on_screen())
    });
    if !rect.is_empty() {
        let entry = page.entry_mut(id);
        (entry.rect, entry.visibility) = (rect, Visibility::Visible);
        entry.marks.set(Marks::ON_SCREEN, on_screen);
    }
}

impl Page {
    /// Every frame has an active element, but the keyboard only goes there if the frame itself has the focus.
    fn focus_is_on_frame_around(&self, id: NodeId) -> bool {
        self.focused().is_some_and(|focused| focused.role() == Role::Frame && focused.span().end > id)
    }
}
