//! What a step asks for, whatever words it was asked in.

use std::convert::Infallible;

use kashsearch_text::values::Text;
use serde::{Deserialize, Serialize};

use crate::keys::Chord;
use crate::target::Target;

/// One step of a batch.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// What to do.
    pub action: Action,
    /// Whether to skip it when its target is not there.
    pub if_present: bool,
}

/// Something to do to a page. `T` is how its elements are named: in words, by key, or as a recording stores them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Action<T = Target> {
    /// Clicks the target, `at` a point from its top left corner if one is given.
    Click {
        target: T,
        #[serde(default)]
        kind: ClickKind,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Offset>,
    },
    /// Rests the pointer on the target.
    Hover { target: T },
    /// Replaces the value of a field of any kind; without a target, that of the focused one. Empty text clears it.
    Fill { target: Option<T>, text: Text },
    /// Presses keys at the caret, wherever the keyboard is.
    Type { text: Text },
    /// Selects words within the target; without one, within the focused field or else the page.
    Highlight { target: Option<T>, text: Text },
    /// Puts the second text in the place of the first, within the target or else the focused field.
    Replace { target: Option<T>, texts: [Text; 2] },
    /// Picks options in a select, combo box, list box or group of radios.
    Select { target: T, options: Vec<Text> },
    /// `select` without a list. The target's role decides: an option is picked, a box is ticked, the rest is clicked.
    Choose { target: T },
    /// Ticks or clears a box, radio or switch.
    Check { target: T, on: bool },
    /// Presses keys in turn, after focusing the target if there is one.
    Press { chords: Vec<Chord>, target: Option<T> },
    /// Scrolls what a person would, or what lies `within` an element.
    Scroll { motion: Motion, within: Option<T> },
    /// Brings the target on screen.
    ScrollTo { target: T },
    /// Drags the target onto another element, `at` a point from its top left corner if one is given.
    DragTo {
        target: T,
        to: T,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Offset>,
    },
    /// Drags the target by an offset.
    DragBy { target: T, by: Offset },
    /// Gives files to a file input or a button that opens the chooser; without a target, to the page's only input.
    Upload { paths: Vec<Text>, target: Option<T> },
    /// Answers the browser's dialog: a prompt takes one answer, authentication two.
    Dialog {
        accept: bool,
        #[serde(default)]
        answers: Vec<Text>,
    },
    /// Waits until a condition holds.
    WaitFor { condition: Text },
    /// Fails unless a condition holds. A recording reads it back as a call of the tool, which does the same.
    #[serde(skip_deserializing)]
    Assert { condition: Text },
    /// Lets time pass.
    Wait { seconds: f64 },
    /// Opens an address.
    GoTo {
        url: Text,
        #[serde(default)]
        new_tab: bool,
    },
    /// Loads the page again.
    Reload,
    /// Goes back in the history.
    Back,
    /// Goes forward in the history.
    Forward,
    /// Sets the viewport's size.
    Resize { width: u32, height: u32 },
    /// Imitates a device or a preference.
    Emulate { what: Emulation },
    /// Closes the tab of this number, or else the current one.
    CloseTab { number: Option<u32> },
}

/// A distance in CSS pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Offset {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

/// Which button is pressed, and how often.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClickKind {
    /// The main button, once.
    #[default]
    Single,
    /// The main button, twice.
    Double,
    /// The button that opens a context menu.
    Right,
}

/// A scroll.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// Which way.
    pub direction: Direction,
    /// How far.
    pub distance: Distance,
}

/// A way across the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// How far to scroll.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Distance {
    /// So many times what the scrolled box shows.
    Screens(f64),
    /// So many CSS pixels.
    Pixels(u32),
    /// As far as it goes.
    End,
}

/// What the browser can imitate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Emulation {
    /// A phone's screen, touch and user agent.
    Phone,
    /// A tablet's.
    Tablet,
    /// No device: the browser as it started.
    Desktop,
    /// A preference for dark colours.
    Dark,
    /// A preference for light colours.
    Light,
}

/// What an element is wanted for, which decides the elements that can be meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To be clicked: any control, or text.
    Click,
    /// To be pointed at: any control, or text.
    Hover,
    /// To take a value: any field.
    Fill,
    /// To be picked from: a select, combo box, list box, group of radios or boxes, or a control that opens a list.
    Select,
    /// To be picked: whatever can be clicked, and the options of a closed native select.
    Choose,
    /// To be ticked: a box, radio, switch or toggle.
    Check,
    /// To take keys: any control.
    Press,
    /// To be scrolled to or within: anything, regions too.
    Scroll,
    /// To be dragged: any control, or text.
    Drag,
    /// To be dropped on: anything, regions too.
    Drop,
    /// To take files: a file input, hidden or not, or whatever can be clicked.
    Upload,
    /// To be looked at: anything, with controls first.
    Read,
    /// To be read or pictured as a whole: anything, with regions first.
    Region,
}

impl Purpose {
    /// Whether the element is wanted as a part of the page, rather than to be pressed or typed into.
    pub fn is_for_regions(self) -> bool {
        matches!(self, Self::Scroll | Self::Drop | Self::Read | Self::Region)
    }

    /// The verb, as plugins are told it. These strings are public API.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Click => "click",
            Self::Hover => "hover",
            Self::Fill => "fill",
            Self::Select | Self::Choose => "select",
            Self::Check => "check",
            Self::Press => "press",
            Self::Scroll => "scroll",
            Self::Drag => "drag",
            Self::Drop => "drop",
            Self::Upload => "upload",
            Self::Read | Self::Region => "read",
        }
    }
}

impl<T> Action<T> {
    /// A plain click on `target`.
    pub fn click(target: T) -> Self {
        Self::Click { target, kind: ClickKind::Single, at: None }
    }

    /// Whether it enters text.
    pub fn types(&self) -> bool {
        matches!(self, Self::Fill { .. } | Self::Type { .. } | Self::Replace { .. })
    }

    /// Its verb, as an intent would spell it.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Click { kind: ClickKind::Single, .. } => "click",
            Self::Click { kind: ClickKind::Double, .. } => "double-click",
            Self::Click { kind: ClickKind::Right, .. } => "right-click",
            Self::Hover { .. } => "hover",
            Self::Fill { text, .. } if text.template().is_empty() => "clear",
            Self::Fill { .. } => "fill",
            Self::Type { .. } => "type",
            Self::Highlight { .. } => "highlight",
            Self::Replace { .. } => "replace",
            Self::Select { .. } | Self::Choose { .. } => "select",
            Self::Check { on: true, .. } => "check",
            Self::Check { on: false, .. } => "uncheck",
            Self::Press { .. } => "press",
            Self::Scroll { .. } => "scroll",
            Self::ScrollTo { .. } => "scroll to",
            Self::DragTo { .. } | Self::DragBy { .. } => "drag",
            Self::Upload { .. } => "upload",
            Self::Dialog { accept: true, .. } => "accept dialog",
            Self::Dialog { accept: false, .. } => "dismiss dialog",
            Self::WaitFor { .. } => "wait for",
            Self::Assert { .. } => "assert",
            Self::Wait { .. } => "wait",
            Self::GoTo { .. } => "go to",
            Self::Reload => "reload",
            Self::Back => "go back",
            Self::Forward => "go forward",
            Self::Resize { .. } => "resize",
            Self::Emulate { .. } => "emulate",
            Self::CloseTab { .. } => "close tab",
        }
    }

    /// Its targets, each with what it is wanted for, in the order in which [`Self::map`] visits them.
    pub fn targets(&self) -> Vec<(&T, Purpose)> {
        let mut targets = Vec::new();
        self.map(|target, purpose| targets.push((target, purpose)));
        targets
    }

    /// The same action with its targets named another way.
    pub fn map<'a, U>(&'a self, mut rename: impl FnMut(&'a T, Purpose) -> U) -> Action<U> {
        let Ok(action) = self.try_map(|target, purpose| Ok::<_, Infallible>(rename(target, purpose)));
        action
    }

    /// Like [`Self::map`], but stops at the first failure.
    pub fn try_map<'a, U, E>(&'a self, mut rename: impl FnMut(&'a T, Purpose) -> Result<U, E>) -> Result<Action<U>, E> {
        let mut optional = |target: &'a Option<T>, purpose| target.as_ref().map(|it| rename(it, purpose)).transpose();
        Ok(match self {
            Self::Fill { target, text } => {
                Action::Fill { target: optional(target, Purpose::Fill)?, text: text.clone() }
            }
            Self::Highlight { target, text } => {
                Action::Highlight { target: optional(target, Purpose::Read)?, text: text.clone() }
            }
            Self::Replace { target, texts } => {
                Action::Replace { target: optional(target, Purpose::Fill)?, texts: texts.clone() }
            }
            Self::Press { chords, target } => {
                Action::Press { chords: chords.clone(), target: optional(target, Purpose::Press)? }
            }
            Self::Scroll { motion, within } => {
                Action::Scroll { motion: *motion, within: optional(within, Purpose::Scroll)? }
            }
            Self::Upload { paths, target } => {
                Action::Upload { paths: paths.clone(), target: optional(target, Purpose::Upload)? }
            }
            Self::Click { target, kind, at } => {
                Action::Click { target: rename(target, Purpose::Click)?, kind: *kind, at: *at }
            }
            Self::Hover { target } => Action::Hover { target: rename(target, Purpose::Hover)? },
            Self::Select { target, options } => {
                Action::Select { target: rename(target, Purpose::Select)?, options: options.clone() }
            }
            Self::Choose { target } => Action::Choose { target: rename(target, Purpose::Choose)? },
            Self::Check { target, on } => Action::Check { target: rename(target, Purpose::Check)?, on: *on },
            Self::ScrollTo { target } => Action::ScrollTo { target: rename(target, Purpose::Scroll)? },
            Self::DragTo { target, to, at } => {
                Action::DragTo { target: rename(target, Purpose::Drag)?, to: rename(to, Purpose::Drop)?, at: *at }
            }
            Self::DragBy { target, by } => Action::DragBy { target: rename(target, Purpose::Drag)?, by: *by },
            Self::Type { text } => Action::Type { text: text.clone() },
            Self::Dialog { accept, answers } => Action::Dialog { accept: *accept, answers: answers.clone() },
            Self::WaitFor { condition } => Action::WaitFor { condition: condition.clone() },
            Self::Assert { condition } => Action::Assert { condition: condition.clone() },
            Self::Wait { seconds } => Action::Wait { seconds: *seconds },
            Self::GoTo { url, new_tab } => Action::GoTo { url: url.clone(), new_tab: *new_tab },
            Self::Reload => Action::Reload,
            Self::Back => Action::Back,
            Self::Forward => Action::Forward,
            Self::Resize { width, height } => Action::Resize { width: *width, height: *height },
            Self::Emulate { what } => Action::Emulate { what: *what },
            Self::CloseTab { number } => Action::CloseTab { number: *number },
        })
    }

    /// Every text that it types, picks or opens, so that a replay can fill in other values.
    pub fn texts_mut(&mut self) -> &mut [Text] {
        match self {
            Self::Replace { texts, .. } => texts,
            Self::Fill { text, .. }
            | Self::Type { text }
            | Self::Highlight { text, .. }
            | Self::WaitFor { condition: text }
            | Self::Assert { condition: text }
            | Self::GoTo { url: text, .. } => std::slice::from_mut(text),
            Self::Select { options: texts, .. }
            | Self::Upload { paths: texts, .. }
            | Self::Dialog { answers: texts, .. } => texts,
            _ => &mut [],
        }
    }
}
