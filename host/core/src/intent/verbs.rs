//! The verbs, and the words for each.

use super::ClickKind;
use super::words::{Phrases, Words};

/// A family of verbs that take the same words after them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Click(ClickKind),
    Open,
    /// The words are themselves a button's: `log out`.
    Label,
    /// The words say what to achieve: `print the page`.
    Goal,
    /// There is no verb, and the words can only be weighed: `I need the annual report`.
    Prose,
    Download,
    Search,
    Hover,
    Fill,
    Type,
    Set,
    Clear,
    Select,
    Check(bool),
    Turn,
    Press,
    Scroll,
    Drag,
    Upload,
    Dialog(bool),
    Wait,
    GoTo,
    Reload,
    Back,
    Forward,
    Resize,
    Emulate,
    Close,
}

/// Each verb's words and an example of its use.
const VERBS: &[(Verb, Phrases, &str)] = &[
    (Verb::Click(ClickKind::Single), "click|tap|left-click|left click|single-click|toggle", "click Save"),
    (Verb::Click(ClickKind::Double), "double-click|double click|doubleclick|dblclick|double-tap", "double-click a.txt"),
    (Verb::Click(ClickKind::Right), "right-click|right click|rightclick|context-click", "right-click a.txt"),
    (Verb::Open, "open|follow|expand|collapse|activate|use|view|read", "open Settings"),
    (Verb::Label, "sign in|log in|sign out|log out|sign up|submit", "click Sign in"),
    (Verb::Download, "download", "click Download next to report.pdf"),
    (Verb::Search, "search|do a search|run a search", "search for otters"),
    (Verb::Hover, "hover|mouse over|mouseover|point to|point at|move the mouse|move the pointer", "hover Account"),
    (Verb::Fill, "fill|fill in|fill out", "fill Email with a@b.test"),
    (Verb::Type, "type|enter|input|write|paste|put|key in|type out|by typing|by entering", "type otters into Search"),
    (Verb::Set, "set|change", "set Volume to 80"),
    (Verb::Clear, "clear|clear out", "clear Search"),
    (Verb::Select, "select|choose|pick", "select Large from Size"),
    (Verb::Check(true), "check|tick|enable|turn on|switch on|toggle on", "check Terms"),
    (Verb::Check(false), "uncheck|untick|deselect|unselect|disable|turn off|switch off|toggle off", "uncheck Terms"),
    (Verb::Turn, "turn|switch", "turn Dark mode on"),
    (Verb::Press, "press|hit|push", "press Enter"),
    (Verb::Scroll, "scroll", "scroll down, scroll to bottom or scroll to Reviews"),
    (Verb::Drag, "drag|drag and drop", "drag Fix login to Done, or drag e9 by 100,0"),
    (Verb::Upload, "upload|attach", "upload notes.txt to Attach"),
    (Verb::Dialog(true), "accept", "accept dialog, or accept dialog with Plan B"),
    (Verb::Dialog(false), "dismiss", "dismiss dialog"),
    (Verb::Wait, "wait for|wait until|wait till|wait", "wait for Saved visible"),
    (Verb::GoTo, "go to|goto|navigate to|visit|browse to|return to", "go to example.com"),
    (Verb::Reload, "reload|refresh", "reload"),
    (Verb::Back, "go back|navigate back", "go back"),
    (Verb::Forward, "go forward|navigate forward", "go forward"),
    (Verb::Resize, "resize", "resize to 390x844"),
    (Verb::Emulate, "emulate", "emulate phone, tablet, desktop, dark or light"),
    (Verb::Close, "close", "close tab, or close tab 2"),
];

impl Verb {
    /// The verb that `words` start with, and what follows it.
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

    /// Whether its sentence may state a goal, and leave the control to be worked out.
    pub(super) fn may_state_goal(self) -> bool {
        use Verb::*;
        matches!(
            self,
            Goal | Label | Open | Download | Dialog(_) | Close | Back | Forward | GoTo | Turn | Set | Clear | Check(_)
        )
    }

    /// Whether it is seldom anything but a command, unlike `open`, `check` or `set`.
    pub(super) fn is_unmistakable(self) -> bool {
        use Verb::*;
        matches!(self, Click(_) | Hover | Fill | Select | Check(false) | Scroll | Drag | Resize | Emulate | Wait)
    }
}
