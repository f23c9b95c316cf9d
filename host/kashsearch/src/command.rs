//! Everything that can be asked of the engine.
//!
//! This is the one definition of the tools. The first paragraph of a variant's comment is its description over MCP,
//! where every token counts; the comments of its fields are for the command line's help.

mod call;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kashsearch_read::extract::Format;
use serde::{Deserialize, Serialize};

pub(crate) use self::call::{SIGNATURES, Signature};

/// A call of one tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, clap::Subcommand)]
#[serde(tag = "tool", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Command {
    /// Open a URL and return its view.
    Navigate {
        /// The address; without a scheme, http for localhost and https otherwise.
        url: String,
    },
    /// Act by label, ref or css="…"; returns what changed. Batch many steps, across screens too: "fill Email with a@b.c,
    /// select Large from Size, click Save in the Ada row". Also: check, press, hover, scroll, type (at caret), replace
    /// "a" with "b" in X, highlight "a" in X, drag X to Y, upload FILE to X, accept dialog, wait for X visible, go to URL.
    /// values ["name=text"] fill {{name}}. show: a region, or "nothing", to get in place of the changes.
    Act {
        /// One step, or several separated by commas.
        intent: String,
        /// NAME=TEXT to put in place of {{NAME}}; it is never read as a command.
        #[arg(long = "value", value_name = "NAME=TEXT")]
        #[serde(default)]
        values: Vec<String>,
        /// What to reply with in place of the changes: a region, `page` or `nothing`.
        #[arg(long, value_name = "REGION")]
        #[serde(default, skip_serializing_if = "Option::is_none")]
        show: Option<String>,
    },
    /// View one region (landmark, heading, form, dialog, table, ref) and prefer it from now on; "page" ends that.
    Scope {
        /// The region, or `page`.
        region: String,
    },
    /// Ask for one fact: title, count, a field's value or state, a label's value, a table cell, a size or style.
    Query {
        /// The question, such as "what is the balance?".
        question: String,
    },
    /// PASS or FAIL, never fuzzy: "Saved visible", "Send is enabled", "Email is a@b.c", "url contains /cart",
    /// "3 rows", "no console errors", "request POST /api/x is 201"; not, and.
    Assert {
        /// The condition.
        condition: String,
        /// NAME=TEXT to put in place of {{NAME}}; it is never read as a keyword.
        #[arg(long = "value", value_name = "NAME=TEXT")]
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        values: Vec<String>,
    },
    /// Wait until an assert condition holds (timeout in ms); returns what changed.
    Watch {
        /// The condition.
        condition: String,
        /// How long to wait, in milliseconds [default: 10000].
        #[arg(long, value_name = "MS")]
        timeout: Option<u64>,
        /// NAME=TEXT to put in place of {{NAME}}; it is never read as a keyword.
        #[arg(long = "value", value_name = "NAME=TEXT")]
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        values: Vec<String>,
    },
    /// Get data: links, buttons, forms, tables, headings, images, text, content (text without menus), metadata, items
    /// (repeated cards), console, requests, or a plugin's (prices, product, article). "text of X" reads one region.
    /// save: file path. next: an intent ("click Next", "scroll down") repeated to collect up to limit records.
    Extract(Extraction),
    /// Find text anywhere and scroll to it. skip: matches to pass; url: open first; citation_id: tab.
    Find {
        /// The text, in any letter case.
        keyword: String,
        /// How many matches to pass over.
        #[arg(long, value_name = "N")]
        skip: Option<usize>,
        /// A page to open first.
        #[arg(long)]
        url: Option<String>,
        /// The number of the tab to search.
        #[arg(long, value_name = "TAB")]
        citation_id: Option<u32>,
    },
    /// Image of the screen, a region, an element or "full page".
    Screenshot {
        /// A region, an element or `full page` [default: the screen].
        region: Option<String>,
    },
    /// Report requests whose URL matches a substring or * glob; call again to list their bodies. Can block or mock.
    Intercept {
        /// A part of an address, or a glob.
        pattern: String,
        /// What to do beyond reporting them.
        #[arg(long)]
        action: Option<Interception>,
        /// A mock's HTTP status [default: 200].
        #[arg(long)]
        status: Option<u16>,
        /// A mock's body.
        #[arg(long)]
        body: Option<String>,
    },
    /// Record a flow: "start NAME", "stop", "list", "show NAME", "delete NAME".
    Record {
        /// start, stop, list, show or delete.
        command: String,
    },
    /// Rerun a recording (name or .json path), with other values if given.
    Replay {
        /// A recording's name, a path that ends in .json, or a folder of such files.
        id: String,
        /// NAME=TEXT to put in place of the recorded value of {{NAME}}.
        #[arg(long = "value", value_name = "NAME=TEXT")]
        #[serde(default)]
        values: Vec<String>,
    },
    /// Loop or branch in one call. script: a JS function body with sync navigate, act(intent, values), query, assert,
    /// watch, extract, find, view, back; return the result. Or run a named action; no arguments lists them.
    ///
    /// assert gives a boolean, and extract all of its data: a string for text, an object with `text` for content, and
    /// else records. The others give their reply. A failed call throws. A script has 2 s of its own computing.
    Run {
        /// The script; on the command line also a .js file, - for stdin, or an action's name.
        script: Option<String>,
        /// An action's name, such as desk.close.
        #[arg(long, value_name = "NAME")]
        action: Option<String>,
        /// NAME=TEXT, for an action's parameter or a script's `values`.
        #[arg(long = "value", value_name = "NAME=TEXT")]
        #[serde(default)]
        values: Vec<String>,
        /// A file to write the result to.
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
    },
    /// What changed since the last reply.
    Diff {},
    /// A fresh view of the whole page.
    Reorient {},
    /// Go back.
    Back {},
    /// Go forward.
    Forward {},
    /// List the tabs.
    Tabs {},
    /// Switch to a tab by number.
    SwitchTab {
        /// The tab's number, from 1.
        #[arg(id = "tabId", value_name = "NUMBER")]
        #[serde(rename = "tabId")]
        tab: u32,
    },
    /// Run JavaScript in the page; returns its value. await works.
    Inject {
        /// The script.
        js: String,
    },
}

/// The arguments of `extract`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Extraction {
    /// A kind of data or a plugin's keyword, and optionally a region: "links in the footer".
    pub what: String,
    /// How to write it [default: text, or what the file's extension says].
    #[arg(long, value_parser = PossibleValuesParser::new(["text", "json", "csv"]).try_map(|name| name.parse::<Format>()))]
    pub format: Option<Format>,
    /// How many records or paragraphs to pass over.
    #[arg(long, value_name = "N")]
    pub skip: Option<usize>,
    /// A file to write all of it to.
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// An intent to repeat while new records come, such as "click Next".
    #[arg(long, value_name = "INTENT")]
    pub next: Option<String>,
    /// The most records [default with --next: 1000].
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

/// What `intercept` does beyond reporting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Interception {
    /// Make the requests fail.
    Block,
    /// Answer them with the given status and body.
    Mock,
    /// End the rule, or with the pattern `*` all rules.
    Stop,
}
