//! Everything that can be asked of the engine.
//!
//! This is the one definition of the tools. The first paragraph of a variant's comment is its description over MCP,
//! where every token counts; the comments of its fields are for the command line's help.

use serde::{Deserialize, Serialize};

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
    /// Act by label or ref; returns what changed. Batch with commas: "fill Email with a@b.c, select Large from Size,
    /// click Save in the Ada row". Also: check, press, hover, scroll, drag X to Y, upload FILE to X, accept dialog,
    /// wait for X visible, close tab. values ["name=text"] fill {{name}}.
    Act {
        /// One step, or several parted by commas.
        intent: String,
        /// NAME=TEXT to put in place of {{NAME}}; it is never read as a command.
        #[arg(long = "value", value_name = "NAME=TEXT")]
        #[serde(default)]
        values: Vec<String>,
    },
    /// View one region (landmark, heading, form, dialog, table, ref) and prefer it from now on; "page" ends that.
    Scope {
        /// The region, or `page`.
        region: String,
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
