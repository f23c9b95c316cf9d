//! The verbs, and the words for each.

use crate::action::ClickKind;
use crate::token::{Phrases, Words};

/// A family of verbs that take the same words after them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    /// There is no verb, so the step can only be a control's label.
    None,
    /// The step is a common label, which may follow other steps: `fill Password with x, log in`.
    Label,
    Click(ClickKind),
    Open,
    Hover,
    Fill,
    Type,
    Highlight,
    Replace,
    Set,
    Clear,
    Search,
    Select,
    Check(bool),
    Turn,
    Press,
    Scroll,
    Drag,
    Upload,
    Dialog(bool),
    Assert,
    Wait,
    GoTo,
    Reload,
    Back,
    Forward,
    Resize,
    Emulate,
    Close,
}

/// Each verb with its words and an example.
const VERBS: &[(Verb, Phrases, &str)] = &[
    (Verb::Click(ClickKind::Single), "click|tap|left-click|left click|toggle", "click Save"),
    (Verb::Click(ClickKind::Double), "double-click|double click|doubleclick|double-tap", "double-click a.txt"),
    (Verb::Click(ClickKind::Right), "right-click|right click|rightclick", "right-click a.txt"),
    (Verb::Open, "open|follow|expand|view", "open Settings"),
    (Verb::Label, "sign in|log in|sign out|log out|sign up|submit", "click Sign in"),
    (Verb::Hover, "hover|mouse over|point to|point at", "hover Account"),
    (Verb::Fill, "fill|fill in|fill out", "fill Email with a@b.test"),
    (Verb::Type, "type|enter|input|write|paste", "type otters into Search"),
    (Verb::Highlight, "highlight", "highlight \"weather\" in Notes"),
    (Verb::Replace, "replace", "replace \"teh\" with \"the\" in Notes"),
    (Verb::Set, "set|change", "set Volume to 80"),
    (Verb::Clear, "clear", "clear Search"),
    (Verb::Search, "search", "search for otters"),
    (Verb::Select, "select|choose|pick", "select Large from Size"),
    (Verb::Check(true), "check|tick|enable|turn on|switch on|toggle on", "check Terms"),
    (Verb::Check(false), "uncheck|untick|deselect|unselect|disable|turn off|switch off|toggle off", "uncheck Terms"),
    (Verb::Turn, "turn|switch", "turn Dark mode on"),
    (Verb::Press, "press|hit", "press Enter"),
    (Verb::Scroll, "scroll", "scroll down, scroll to bottom or scroll to Reviews"),
    (Verb::Drag, "drag|drag and drop", "drag Fix login to Done, or drag e9 by 100,0"),
    (Verb::Upload, "upload|attach", "upload notes.txt to Attach"),
    (Verb::Dialog(true), "accept", "accept dialog, or accept dialog with Plan B"),
    (Verb::Dialog(false), "dismiss", "dismiss dialog"),
    (Verb::Assert, "assert", "assert Total is 5"),
    (Verb::Wait, "wait for|wait until|wait", "wait for Saved visible, or wait 2 seconds"),
    (Verb::GoTo, "go to|goto|navigate to|visit", "go to example.com"),
    (Verb::Reload, "reload|refresh", "reload"),
    (Verb::Back, "go back|navigate back", "go back"),
    (Verb::Forward, "go forward|navigate forward", "go forward"),
    (Verb::Resize, "resize", "resize to 390x844"),
    (Verb::Emulate, "emulate", "emulate phone, tablet, desktop, dark or light"),
    (Verb::Close, "close", "close tab, close tab 2 or close the dialog"),
];

impl Verb {
    /// The longest verb that `words` start with, and what follows it.
    pub(super) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        let matches = VERBS.iter().filter_map(|(verb, names, _)| Some((*verb, words.after(names)?)));
        matches.min_by_key(|(_, rest)| rest.len())
    }

    pub(super) fn example(self) -> &'static str {
        VERBS.iter().find(|(verb, ..)| *verb == self).map_or("", |(.., example)| example)
    }

    /// Whether text to type follows it.
    pub(super) fn types(self) -> bool {
        matches!(self, Self::Fill | Self::Type | Self::Set | Self::Search)
    }

    /// Whether it may go on to another field without being repeated.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Fill | Self::Type | Self::Set | Self::Select | Self::Check(_))
    }

    /// Whether it may be followed by a way through menus.
    pub(super) fn opens(self) -> bool {
        matches!(self, Self::Click(ClickKind::Single) | Self::Open | Self::GoTo | Self::Select)
    }

    /// Whether it is seldom anything but a command, unlike `open`, `check` or `set`.
    pub(super) fn is_unmistakable(self) -> bool {
        use Verb::*;
        matches!(
            self,
            Click(_) | Hover | Fill | Select | Check(false) | Scroll | Drag | Resize | Emulate | Assert | Wait
        )
    }

    /// Whether labels often start with it: `Clear filters`, `Accept all cookies`.
    pub(super) fn may_start_label(self) -> bool {
        use Verb::*;
        matches!(
            self,
            Open | Clear
                | Select
                | Check(_)
                | Upload
                | GoTo
                | Search
                | Dialog(_)
                | Close
                | Back
                | Forward
                | Turn
                | Reload
                | Highlight
                | Replace
        )
    }
}
