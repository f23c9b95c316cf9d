//! The host's copy of one frame's DOM, kept current by captures that carry only what changed.
//!
//! These are raw facts (tags, attributes, boxes). All meaning is derived from them in [`crate::model`], so a page
//! that was updated piecemeal and one captured afresh cannot disagree about a role or a name.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer};

use crate::geometry::Rect;

/// Identifies a document. No two documents of one engine share an id, whatever their tab or frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocumentId(pub u32);

/// Identifies an element within its document for as long as it lives.
pub type ElementId = u32;

/// Identifies a node across captures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    /// The document that holds it.
    pub document: DocumentId,
    /// The element, or a text node's parent.
    pub element: ElementId,
    /// Zero for the element itself; otherwise which of its text children, from 1.
    pub text: u32,
}

impl Key {
    /// The key of an element.
    pub fn element(document: DocumentId, element: ElementId) -> Self {
        Self { document, element, text: 0 }
    }
}

bitflags::bitflags! {
    /// What style and script say of an element. The capture script gets its numbering from here, by name.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Flags: u32 {
        /// It generates no box, and nor does anything in it.
        const UNRENDERED = 1;
        /// `visibility` hides it; its children may differ.
        const INVISIBLE = 1 << 1;
        /// It and all in it draw nothing: no opacity, or clipped away.
        const TRANSPARENT = 1 << 2;
        /// Its own text draws nothing: no size, no contrast, or indented out of sight.
        const TEXTLESS = 1 << 3;
        /// It starts a new line.
        const BLOCK = 1 << 4;
        /// It is a box of its own within a line.
        const INLINE_BOX = 1 << 5;
        /// It has no box, but its children do.
        const BOXLESS = 1 << 6;
        /// Its `position` is not `static`.
        const POSITIONED = 1 << 7;
        /// Its `position` is `absolute`.
        const ABSOLUTE = 1 << 8;
        /// Its `position` is `fixed`.
        const FIXED = 1 << 9;
        /// It cuts off what overflows it sideways.
        const CLIPS_X = 1 << 10;
        /// It cuts off what overflows it downwards.
        const CLIPS_Y = 1 << 11;
        /// A person can scroll it.
        const SCROLLS = 1 << 12;
        /// The cursor over it is a hand.
        const POINTER = 1 << 13;
        /// It has a listener for clicks or presses.
        const LISTENS = 1 << 14;
        /// Its text keeps its white space.
        const PREFORMATTED = 1 << 15;
        /// Its text is bold.
        const BOLD = 1 << 16;
        /// Its own text has a line through it, whichever element draws that.
        const STRUCK = 1 << 17;
        /// A ticked box or radio, or a selected option.
        const CHECKED = 1 << 18;
        /// A box that is neither ticked nor clear.
        const MIXED = 1 << 19;
        /// It matches `:disabled`.
        const DISABLED = 1 << 20;
        /// The root of editable content.
        const EDITABLE = 1 << 21;
        /// It is or was a password field. Its value is never captured.
        const PASSWORD = 1 << 22;
        /// A password field that holds a value.
        const FILLED = 1 << 23;
        /// It matches `:modal`.
        const MODAL = 1 << 24;
        /// Its `vertical-align` is `super`.
        const RAISED = 1 << 25;
        /// Its `vertical-align` is `sub`.
        const LOWERED = 1 << 26;
        /// It is out of sight, and a style rule shows it while the pointer is on an element around it.
        const SHOWS_ON_HOVER = 1 << 27;
    }
}

impl<'de> Deserialize<'de> for Flags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(Self::from_bits_truncate)
    }
}

/// One element. On the wire it is an array in field order, which may stop after `attributes`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Element {
    /// Its id.
    pub id: ElementId,
    /// Its tag, in lower case.
    pub tag: Box<str>,
    /// Its style and state.
    pub flags: Flags,
    /// Its box, from its parent's corner, so that a subtree which only moved need not be sent again.
    pub rect: Rect,
    /// The font size of its own text in pixels; zero if it has none.
    pub font_size: u16,
    /// Its children as they are rendered: shadow roots and slots are flattened.
    pub children: Vec<Child>,
    /// Names and values in turn.
    pub attributes: Vec<Box<str>>,
    /// The shadow root in which its `id` and `for` attributes count; zero for the document.
    #[serde(default)]
    pub scope: u32,
    /// A field's current value, a link's or image's absolute address, or the source of a JSON script.
    #[serde(default)]
    pub value: Option<Box<str>>,
    /// The browser's validation message, once a person would have been shown it.
    #[serde(default)]
    pub problem: Option<Box<str>>,
    /// The number or letter before a list item, such as `4.`; none for a bullet.
    #[serde(default)]
    pub marker: Option<Box<str>>,
    /// How far it is scrolled, across and down.
    #[serde(default)]
    pub scroll: (i32, i32),
}

impl Element {
    /// The value of an attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attribute_pairs().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// Every attribute's name and value.
    pub fn attribute_pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.chunks_exact(2).map(|pair| (&*pair[0], &*pair[1]))
    }
}

/// A child of an [`Element`].
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Child {
    /// Another element.
    Element(ElementId),
    /// Text that has its parent's box.
    Text(Box<str>),
    /// Text with a box of its own, from its parent's corner.
    PlacedText(Box<str>, Rect),
    /// Text that a pseudo-element draws, somewhere in its parent's box.
    Generated {
        /// The text.
        generated: Box<str>,
    },
}

/// What is true of a document as a whole.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Summary {
    /// Its address.
    pub url: String,
    /// Its title.
    pub title: String,
    /// Its media type.
    pub content_type: String,
    /// The document element.
    pub root: ElementId,
    /// The part that is on screen, in the document's coordinates.
    pub viewport: Rect,
    /// The part that scrolling can reach.
    pub extent: Rect,
    /// The element that has the keyboard.
    pub focus: Option<ElementId>,
    /// The element that the URL's fragment names.
    pub target: Option<ElementId>,
    /// A backdrop that blocks the page, with whatever floats above it.
    pub overlays: Vec<ElementId>,
    /// Elements that keep changing by themselves, such as clocks.
    pub churn: Vec<ElementId>,
    /// Whether elements were left out because there are too many.
    pub truncated: bool,
    /// Whether its response broke off. The host knows this, and the document does not.
    pub cut_off: bool,
}

/// What the capture script sends.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Capture {
    /// Whether this replaces everything sent before.
    pub whole: bool,
    /// The document's present state.
    pub summary: Summary,
    /// Elements that are new or have changed.
    pub elements: Vec<Element>,
    /// Elements that have left the document.
    pub removed: Vec<ElementId>,
}

/// One frame's DOM.
#[derive(Debug, Clone)]
pub struct Document {
    id: DocumentId,
    summary: Summary,
    elements: FxHashMap<ElementId, Arc<Element>>,
}

impl Document {
    /// A document of which nothing is known yet.
    pub fn new(id: DocumentId) -> Self {
        Self { id, summary: Summary::default(), elements: FxHashMap::default() }
    }

    /// Brings the copy up to date, and says whether anything changed.
    pub fn apply(&mut self, capture: Capture) -> bool {
        let changed = capture.whole
            || capture.summary != self.summary
            || !capture.elements.is_empty()
            || !capture.removed.is_empty();
        if capture.whole {
            self.elements.clear();
        }
        for id in capture.removed {
            self.elements.remove(&id);
        }
        self.elements.extend(capture.elements.into_iter().map(|element| (element.id, Arc::new(element))));
        self.summary = capture.summary;
        changed
    }

    /// A capture that would make this copy anew.
    pub fn to_capture(&self) -> Capture {
        let elements = self.elements.values().map(|element| Element::clone(element)).collect();
        Capture { whole: true, summary: self.summary.clone(), elements, removed: Vec::new() }
    }

    /// Its id.
    pub fn id(&self) -> DocumentId {
        self.id
    }

    /// What is true of it as a whole.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// One of its elements.
    pub fn element(&self, id: ElementId) -> Option<&Arc<Element>> {
        self.elements.get(&id)
    }

    /// How many elements it has.
    pub fn element_count(&self) -> usize {
        self.elements.len()
    }
}
