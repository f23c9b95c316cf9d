//! Why a command failed. Each error names the culprit and, where there is one, the next thing to try.

use std::fmt;

use kashsearch_language::condition::ConditionError;
use kashsearch_language::field::FieldError;
use kashsearch_language::intent::IntentError;
use kashsearch_page::refs::Label;
use kashsearch_page::secrets::Secrets;
use kashsearch_read::extract::ExtractError;
use kashsearch_read::find::{BadLength, FindError};
use kashsearch_recording::Lost;
use kashsearch_report::traffic::RuleError;
use kashsearch_resolve::ResolveError;
use kashsearch_text::list;
use kashsearch_text::values::{MAX_VALUE_BYTES, ValueError};

use crate::{Outcome, RecordingError, ReplayFailure};

/// The result of a command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command failed.
#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantNames))]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Error {
    /// A tool was called with arguments that it does not take.
    #[error("{0}")]
    Arguments(String),
    /// A setting is wrong, or cannot be honoured beside another.
    #[error("cannot use {flag}: {reason}")]
    Setting {
        /// Its flag or variable.
        flag: &'static str,
        /// What is wrong.
        reason: String,
    },
    /// An HTTP client cannot be told from the others.
    #[error("this client has no session, so it needs an address of its own: connect to /mcp/NAME, with any NAME")]
    UnknownClient,
    /// The HTTP server has as many clients as it may.
    #[error("the server is at its limit (--max-sessions {0}); try again when one has ended")]
    ServerFull(usize),
    /// An address cannot be opened.
    #[error("cannot open {address}: {reason}")]
    Address {
        /// The address, quoted.
        address: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A script is past its limit.
    #[error("the script is over the limit of {} MiB", MAX_VALUE_BYTES >> 20)]
    ScriptTooLong,
    /// No page has been opened yet.
    #[error("no page is open; call navigate first")]
    NoPage,
    /// The browser died since the last call.
    #[error(
        "the browser died and was restarted, so its tabs and intercepts are gone and nothing was done; navigate to go on"
    )]
    Restarted,
    /// The settings withdraw `inject`.
    #[error("inject is withdrawn by --deny-inject; use act, query, find or extract")]
    InjectDenied,
    /// The command panicked.
    #[error("KashSearch hit a bug, and the call may have taken effect; please report it, and call reorient to go on")]
    Panicked,
    /// A condition did not come to hold.
    #[error("still not true after {waited_ms} ms: {actual}")]
    TimedOut {
        /// How long it was waited for.
        waited_ms: u128,
        /// What is the case instead.
        actual: String,
    },
    /// No extractor answers, and some plugin files do not run.
    #[error("{unknown}{}", String::from_iter(troubles.iter().map(|trouble| format!("\n{trouble}"))))]
    NotLoaded {
        /// What was asked for, and what there is.
        unknown: kashsearch_read::extract::ExtractError,
        /// The files.
        troubles: Vec<kashsearch_runtime::News>,
    },
    /// A plugin could not be started, or failed while its author was trying it.
    #[error("plugin {name} failed: {cause}{log}")]
    Plugin {
        /// Its name.
        name: String,
        /// What went wrong.
        cause: kashsearch_runtime::CallError,
        /// Its whole log, on lines of their own.
        log: String,
    },
    /// An intent is not understood.
    #[error(transparent)]
    Intent(#[from] IntentError),
    /// A condition is not understood.
    #[error(transparent)]
    Condition(#[from] ConditionError),
    /// A question or a keyword is blank or too long.
    #[error(transparent)]
    Length(#[from] BadLength),
    /// A keyword has no such match.
    #[error(transparent)]
    Find(#[from] FindError),
    /// No data could be extracted.
    #[error(transparent)]
    Extract(#[from] ExtractError),
    /// A rule of interception is refused.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// A region or element draws nothing, so there is no picture of it.
    #[error("{0} is not shown, so there is nothing to take a picture of")]
    NotShown(Label),
    /// A target means no element, or several.
    #[error(transparent)]
    Resolve(#[from] ResolveError),
    /// An element was found, and could not be acted on.
    #[error(transparent)]
    Act(#[from] ActError),
    /// A file may not, or could not, be used.
    #[error(transparent)]
    File(#[from] crate::FileError),
    /// A secret may not go to that site.
    #[error(transparent)]
    SecretSite(#[from] crate::WrongSite),
    /// The browser or the page failed.
    #[error(transparent)]
    Browser(#[from] kashsearch_browser::Error),
    /// A step of an intent failed.
    #[error(transparent)]
    Step(Box<StepFailure>),
    /// Extracted data does not fit the type that a program asked for.
    #[error("the data is not of the expected shape: {0}")]
    Shape(#[source] serde_json::Error),
    /// A recording cannot be made, read or run.
    #[error(transparent)]
    Recording(#[from] RecordingError),
    /// A recorded element is not to be found.
    #[error(transparent)]
    Lost(#[from] Lost),
    /// A step of a recording failed.
    #[error(transparent)]
    Replay(Box<ReplayFailure>),
    /// There is no such action, or the values do not fit it.
    #[error(transparent)]
    Action(#[from] crate::ActionError),
    /// A script or an action failed.
    #[error(transparent)]
    Run(Box<crate::RunFailure>),
}

impl From<ValueError> for Error {
    fn from(error: ValueError) -> Self {
        Self::Intent(error.into())
    }
}

impl From<kashsearch_browser::Forbidden> for Error {
    fn from(refusal: kashsearch_browser::Forbidden) -> Self {
        Self::Browser(refusal.into())
    }
}

impl Error {
    /// Takes the secrets out of what it quotes of the caller or the browser. All else comes from the model.
    pub(crate) fn scrub(&mut self, secrets: &Secrets) {
        use kashsearch_browser::Error::{Dialog, Navigation, Script};
        match self {
            Self::Step(failure) => failure.cause.scrub(secrets),
            Self::Replay(failure) => failure.cause.scrub(secrets),
            Self::Browser(Dialog(dialog)) => secrets.scrub(&mut dialog.message),
            Self::Arguments(text)
            | Self::Address { address: text, .. }
            | Self::Plugin { log: text, .. }
            | Self::Browser(Script(text) | Navigation { url: text, .. }) => secrets.scrub(text),
            _ => {}
        }
    }

    /// A word for what went wrong, such as `not_found`. These strings are public API.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Step(failure) => failure.cause.kind(),
            Self::Resolve(ResolveError::Tie { .. }) => "ambiguous",
            Self::Resolve(ResolveError::Stale(_)) => "stale_ref",
            Self::Resolve(_) => "not_found",
            Self::Browser(kashsearch_browser::Error::Forbidden(refusal)) => refusal.kind(),
            error => error.into(),
        }
    }
}

/// Why an element could not be acted on.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ActError {
    /// The page is not one that the agent has been told of.
    #[error("the page changed since the last reply, so nothing was done; repeat the call if it still applies")]
    PageChanged,
    /// It takes no input.
    #[error("{0} is disabled")]
    Disabled(Label),
    /// The page has turned off all input to the part that it is in.
    #[error("{0} is inert: that part of the page takes no input for now")]
    Inert(Label),
    /// Its value cannot be edited.
    #[error("{0} is read-only")]
    ReadOnly(Label),
    /// Something else lies over it.
    #[error("{target} is covered by {cover}{}", if buttons.is_empty() { "; try press Escape".into() } else { format!("; deal with that first: {}", labels(buttons)) })]
    Covered {
        /// The element.
        target: Label,
        /// What lies over it.
        cover: Box<Label>,
        /// The controls of the cover.
        buttons: Vec<Label>,
    },
    /// It left the page before it was reached.
    #[error("{0} left the page before it could be reached; call diff to see what changed")]
    Gone(Label),
    /// No scrolling brings it under the pointer.
    #[error("{0} cannot be brought on screen; open or hover over what holds it first")]
    OutOfReach(Label),
    /// Something else kept coming under the pointer.
    #[error("{0} keeps moving or being covered as the pointer arrives, so nothing was clicked")]
    Elusive(Label),
    /// It is not the kind of element that the verb needs.
    #[error("{target} {lacks}")]
    Unfit {
        /// The element.
        target: Label,
        /// What it cannot do, and what to try.
        lacks: &'static str,
    },
    /// Text was to go to the focused field, and there is none.
    #[error("no field has the focus; name one, as in: fill Search with otters")]
    NoFocus,
    /// The words to select or replace are not there.
    #[error("{holder} does not have {words}; quote them exactly, in their letter case")]
    NoSuchWords {
        /// What they were looked for in.
        holder: String,
        /// The words, quoted.
        words: String,
    },
    /// The words to select or replace stand in several places.
    #[error("{holder} has {words} in several places: {places}; quote more of the one that you mean")]
    RepeatedWords {
        /// What they were looked for in.
        holder: String,
        /// The words, quoted.
        words: String,
        /// The first few places.
        places: String,
    },
    /// Files were given without a target, and the page has no file input or several.
    #[error("name where the files go, as in: upload notes.txt to Attach{}", if .0.is_empty() { String::new() } else { format!("; there are: {}", labels(.0)) })]
    NoUploadTarget(Vec<Label>),
    /// Several files were given where one is taken.
    #[error("the page takes one file at a time there")]
    OneFileOnly,
    /// A server's demand for a password was accepted without one.
    #[error("the server needs both, as in: accept dialog with NAME and PASSWORD")]
    NoCredentials,
    /// The server asked again.
    #[error("the server refused that name and password; accept the dialog with others, or dismiss it")]
    WrongCredentials,
    /// The keyboard went elsewhere.
    #[error("{target} lost the focus{}, so nothing was typed", thief.as_ref().map(|thief| format!(" to {thief}")).unwrap_or_default())]
    FocusLost {
        /// The field.
        target: Label,
        /// What has the keyboard instead.
        thief: Option<Label>,
    },
    /// The text is no value for the field.
    #[error("{target}: {cause}")]
    BadValue {
        /// The field.
        target: Label,
        /// What it needs.
        cause: FieldError,
    },
    /// A number lies outside a slider's range.
    #[error("{target} goes from {range}")]
    OutOfRange {
        /// The slider.
        target: Label,
        /// Its ends.
        range: String,
    },
    /// A calendar has the day disabled, or does not turn that far.
    #[error("the calendar of {target} does not offer {date}")]
    DateBarred {
        /// The field.
        target: Label,
        /// The day.
        date: String,
    },
    /// Typing brought up no option.
    #[error("{target} offers no option for {wanted}")]
    NoSuggestion {
        /// The field.
        target: Label,
        /// The option, quoted.
        wanted: String,
    },
    /// A long list has options that are like the wanted one, and none that is it.
    #[error("no option is {wanted}; the closest are: {}", list(options.iter().cloned(), 6, "option"))]
    LooseOptions {
        /// The option, quoted.
        wanted: String,
        /// Those like it, quoted.
        options: Vec<String>,
    },
    /// The condition of an `assert` step does not hold.
    #[error("the assertion does not hold: {0}")]
    Untrue(String),
    /// The page cut a value short or made another number of it, and other steps were to follow.
    #[error("the page did not keep the value as it was given")]
    ValueLost,
    /// The browser refused to submit a form, and other steps were to follow.
    #[error("the browser refused to send the form")]
    FormRefused,
    /// A request that was to change something on the page's own site failed, and other steps were to follow.
    #[error("a request to change something on the site failed")]
    WriteFailed,
    /// It was read back, and is not as asked.
    #[error("{target} did not take it; it is {actual}")]
    DidNotTake {
        /// The element.
        target: Label,
        /// Its state, in notation.
        actual: String,
    },
}

impl ActError {
    /// Whether no input was sent, and the page may yet clear the way by itself.
    pub(crate) fn may_pass(&self) -> bool {
        matches!(self, Self::Disabled(_) | Self::Inert(_) | Self::Covered { .. } | Self::Gone(_) | Self::OutOfReach(_))
    }
}

fn labels(labels: &[Label]) -> String {
    list(labels.iter().map(Label::to_string), 6, "control")
}

/// The step at which a batch stopped.
#[derive(Debug)]
#[non_exhaustive]
pub struct StepFailure {
    /// Which step, from 1.
    pub step: usize,
    /// Why it failed.
    pub cause: Error,
    /// The steps after it.
    pub not_run: Vec<String>,
    /// What was done, and what has changed.
    pub so_far: Outcome,
}

impl std::error::Error for StepFailure {}

impl fmt::Display for StepFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.step > 1 || !self.not_run.is_empty() {
            write!(f, "step {} failed: ", self.step)?;
        }
        write!(f, "{}", self.cause)?;
        if !self.not_run.is_empty() {
            write!(f, "\nnot run: {}", list(self.not_run.iter().cloned(), 5, "step"))?;
        }
        match self.so_far.to_string() {
            so_far if so_far.is_empty() => Ok(()),
            so_far => write!(f, "\n{so_far}"),
        }
    }
}
