//! What came of a command, and how it reads as text.

use std::fmt;

use kashsearch_page::geometry::Rect;
use kashsearch_page::refs::Label;
use kashsearch_read::condition::Verdict;
use kashsearch_report::diff::Diff;
use kashsearch_report::notice::Notice;
use kashsearch_report::view::View;
use kashsearch_text::clip;
use kashsearch_text::escape::escape;
use serde::Serialize;

/// How many steps a reply spells out.
const MAX_STEPS_SHOWN: usize = 20;

/// What came of a command. It reads in the order of its fields.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// What was asked for, if that is neither a view nor a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
    /// The steps that ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub done: Vec<Done>,
    /// What a person would have noticed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// The region that is in scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// What changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// The page, or a part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<View>,
}

impl From<Answer> for Outcome {
    fn from(answer: Answer) -> Self {
        Self { answer: Some(answer), ..Self::default() }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.answer.iter().map(Answer::to_string).collect();
        if !self.done.is_empty() {
            let (earlier, last) = self.done.split_at(self.done.len().saturating_sub(MAX_STEPS_SHOWN));
            let earlier = (!earlier.is_empty()).then(|| format!("{} steps", earlier.len()));
            let steps: Vec<_> = earlier.into_iter().chain(last.iter().map(Done::to_string)).collect();
            lines.push(format!("done: {}", steps.join(", ")));
        }
        lines.extend(self.notices.iter().map(Notice::to_string));
        lines.extend(self.scope.iter().map(|scope| format!("scope: {scope}")));
        lines.extend(self.diff.iter().map(Diff::to_string));
        lines.extend(self.view.iter().map(View::to_string));
        f.write_str(&lines.join("\n"))
    }
}

/// What a command was asked for.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Answer {
    /// The value of a script.
    Value(String),
    /// The open tabs.
    Tabs(Vec<TabInfo>),
    /// A run of a recording.
    Replay(crate::Replay),
    /// What a script or an action returned.
    Returned(crate::Returned),
    /// The answer to a question, a match, or the requests that were intercepted.
    Text(String),
    /// Whether a condition holds.
    Verdict(Verdict),
    /// Extracted data.
    Data {
        /// As much as a reply holds, in the format that was asked for.
        #[serde(skip)]
        text: String,
        /// The same part as JSON; null if it went to a file.
        value: serde_json::Value,
        /// The file that holds all of it.
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<std::path::PathBuf>,
    },
    /// A picture.
    Screenshot {
        /// The picture, as PNG.
        #[serde(skip)]
        png: Vec<u8>,
        /// The part of the page that it shows.
        area: Rect,
        /// Its pixels to one of the page's; under 1 if it was reduced.
        scale: f64,
    },
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(text) | Self::Text(text) | Self::Data { text, .. } => f.write_str(text),
            Self::Verdict(verdict) => verdict.fmt(f),
            Self::Replay(replay) => replay.fmt(f),
            Self::Returned(returned) => returned.fmt(f),
            Self::Screenshot { area, scale, .. } => {
                write!(f, "{}x{} px of the page", area.width, area.height)?;
                if *scale < 1.0 { write!(f, ", at scale {scale:.3}") } else { Ok(()) }
            }
            Self::Tabs(tabs) => f.write_str(&tabs.iter().map(TabInfo::to_string).collect::<Vec<_>>().join("\n")),
        }
    }
}

/// One open tab.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TabInfo {
    /// Its number.
    pub number: u32,
    /// Its title.
    pub title: String,
    /// Its address.
    pub url: String,
    /// Whether commands go to it.
    pub is_current: bool,
}

impl fmt::Display for TabInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.is_current { " (current)" } else { "" };
        write!(f, "tab {}{mark}: {}: {}", self.number, escape(&clip(&self.title, 70)), clip(&self.url, 120))
    }
}

/// A step that ran. It never holds what was typed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Done {
    /// Its verb.
    pub verb: &'static str,
    /// The options that it chose, or the address that it opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// The elements that it acted on.
    pub targets: Vec<Label>,
    /// How they were found if not exactly, and whatever else is worth knowing.
    pub remarks: Vec<String>,
    #[serde(skip)]
    pub(crate) effect: Effect,
}

/// What a step came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Acted,
    /// It scrolled in a direction, unless there was nowhere to go.
    Scrolled {
        has_moved: bool,
    },
    /// It turned the wheel over something that a script scrolls.
    Wheeled,
    /// It scrolled an element into view.
    ScrolledTo,
    /// It was to run only if its target was present.
    Skipped,
}

impl Done {
    pub(crate) fn skipped(verb: &'static str) -> Self {
        let remarks = vec!["skipped: not present".into()];
        Self { verb, object: None, targets: Vec::new(), remarks, effect: Effect::Skipped }
    }

    /// Whether it ended in `if present`, and its target was not there.
    pub fn is_skipped(&self) -> bool {
        self.effect == Effect::Skipped
    }

    pub(crate) fn is_scroll(&self) -> bool {
        matches!(self.effect, Effect::Scrolled { .. } | Effect::Wheeled | Effect::ScrolledTo)
    }
}

impl fmt::Display for Done {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.verb)?;
        if let Some(object) = &self.object {
            write!(f, " {object}{}", if self.targets.is_empty() { "" } else { " from" })?;
        }
        for (index, target) in self.targets.iter().enumerate() {
            write!(f, "{} {}", if index == 0 { "" } else { " to" }, target.bare())?;
        }
        if self.remarks.is_empty() { Ok(()) } else { write!(f, " ({})", self.remarks.join("; ")) }
    }
}

/// An outcome or an error as an agent gets it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The text.
    pub text: String,
    /// A screenshot, as PNG.
    pub image: Option<Vec<u8>>,
    /// Whether the command failed.
    pub is_error: bool,
}
