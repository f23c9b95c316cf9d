//! Keeps what a tab's present page has written to its console.

use std::collections::VecDeque;

use kashsearch_report::log::{Entry, UNCAUGHT};
use kashsearch_report::traffic::mask_credentials;
use kashsearch_text::clip;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Tab;
use super::inject::Exception;
use crate::cdp::protocol::runtime::{EventConsoleApiCalled, EventExceptionThrown, ReleaseObjectGroupParams};
use crate::cdp::{Event, Session};

const MAX_MESSAGES: usize = 500;
const MAX_TEXT: usize = 2000;
/// Chrome keeps every logged object alive until it is told not to, which it is after this many messages.
const RELEASE_EVERY: usize = 50;

/// A line of the console.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Message {
    /// `log`, `warning`, `error` and the like, or `uncaught`.
    pub level: String,
    /// What it says.
    pub text: String,
    /// The script and line that wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// The last messages, the oldest first.
#[derive(Default)]
pub(super) struct Console {
    messages: VecDeque<Message>,
    dropped: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    #[serde(rename = "type")]
    level: String,
    args: Vec<Argument>,
    stack_trace: Option<Stack>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thrown {
    exception_details: Exception,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stack {
    call_frames: Vec<CallFrame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CallFrame {
    url: String,
    line_number: u32,
}

#[derive(Deserialize)]
struct Argument {
    #[serde(rename = "type")]
    kind: String,
    subtype: Option<String>,
    value: Option<Value>,
    description: Option<String>,
    preview: Option<Preview>,
}

#[derive(Deserialize)]
struct Preview {
    properties: Vec<Property>,
    overflow: bool,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    value: String,
}

impl Argument {
    fn text(self) -> String {
        let subtype = self.subtype.as_deref();
        match (self.value, self.preview) {
            (Some(Value::String(text)), _) => text,
            (_, Some(Preview { properties, overflow })) if matches!(subtype, None | Some("array")) => {
                let part = |Property { name, kind, value }| {
                    let value = if kind == "string" { Value::from(value).to_string() } else { value };
                    if subtype.is_some() { value } else { format!("{name:?}: {value}") }
                };
                let parts: Vec<_> = properties.into_iter().map(part).chain(overflow.then(|| "…".into())).collect();
                if subtype.is_some() { format!("[{}]", parts.join(", ")) } else { format!("{{{}}}", parts.join(", ")) }
            }
            (value, _) => {
                self.description.or(value.map(|value| value.to_string())).or(self.subtype).unwrap_or(self.kind)
            }
        }
    }
}

/// Joins a call's arguments, putting them in place of `%s` and its kin in the first.
fn format_arguments(arguments: Vec<Argument>) -> String {
    let mut texts = arguments.into_iter().map(Argument::text);
    let template = texts.next().unwrap_or_default();
    let mut parts = template.split('%');
    let mut line = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| texts.next()).flatten() {
            Some(_style) if part.starts_with('c') => line += &part[1..],
            Some(text) => line.extend([&text, &part[1..]]),
            None => line.extend(["%", part]),
        }
    }
    texts.fold(line, |line, text| format!("{line} {text}"))
}

impl Console {
    /// Keeps the message that an event brings, and gives it.
    pub fn observe(&mut self, session: &Session, event: &Event<'_>) -> Option<&Message> {
        let (level, text, stack) = match event.method {
            EventConsoleApiCalled::IDENTIFIER => {
                let Written { level, args, stack_trace } = event.read()?;
                (level, format_arguments(args), stack_trace)
            }
            EventExceptionThrown::IDENTIFIER => {
                let mut exception = event.read::<Thrown>()?.exception_details;
                let stack = exception.stack_trace.take();
                (UNCAUGHT.into(), exception.message(), stack)
            }
            _ => return None,
        };
        let frame = stack.and_then(|stack| stack.call_frames.into_iter().find(|frame| frame.url.starts_with("http")));
        let is_trouble = matches!(&*level, "error" | UNCAUGHT | "warning" | "assert");
        let source =
            frame.filter(|_| is_trouble).map(|frame| format!("{}:{}", clip(&frame.url, 200), frame.line_number + 1));
        if self.messages.len() >= MAX_MESSAGES {
            self.messages.pop_front();
            self.dropped += 1;
        }
        self.messages.push_back(Message { level, text: mask_credentials(&clip(&text, MAX_TEXT)), source });
        if (self.messages.len() + self.dropped).is_multiple_of(RELEASE_EVERY) {
            session.post(&ReleaseObjectGroupParams::new("console"));
        }
        self.messages.back()
    }
}

impl Tab {
    /// The requests that have ended and the console's messages since its present page opened, the oldest first.
    pub fn log(&self) -> Vec<Entry> {
        let state = self.state.lock();
        self.journal.log.lock().of_page(self.number, &state.page_start)
    }

    /// What its present page has written to the console, the oldest first.
    pub fn console(&self) -> Vec<Message> {
        let Console { messages, dropped } = &self.state.lock().console;
        let note = format!("{dropped} earlier messages were not kept");
        let note = (*dropped > 0).then(|| Message { level: "note".into(), text: note, source: None });
        note.into_iter().chain(messages.iter().cloned()).collect()
    }
}
