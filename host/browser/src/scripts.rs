//! The JavaScript that runs in pages.
//!
//! It is written as modules in `scripts/`, which `scripts/build-page-scripts` bundles into `dist/`. Each bundle is the
//! text of one function.

use std::sync::LazyLock;

use kashsearch_page::MAX_ELEMENTS;
use kashsearch_page::dom::Flags;
use serde_json::{Map, json};

use crate::cdp::protocol::page::AddScriptToEvaluateOnNewDocumentParams;

/// The name of the isolated world that the agent runs in.
pub(crate) const WORLD: &str = "kashsearch";
/// The function through which the agent tells the host of things.
pub(crate) const BINDING: &str = "kashsearchTell";
/// Calls the agent's function that the first argument names.
pub(crate) const CALL_AGENT: &str = "(name, ...values) => kashsearch[name](...values)";

/// The function that fills an origin's storage.
pub(crate) const RESTORE_STORAGE: &str = include_str!("../dist/restore.js");
/// The function that reads an origin's storage.
pub(crate) const SAVE_STORAGE: &str = include_str!("../dist/save.js");
/// The function that turns an injected script's value into text.
pub(crate) const SHOW: &str = include_str!("../dist/show.js");

/// What runs in the page's own world, ahead of the page.
const HOOKS: &str = concat!("(", include_str!("../dist/hooks.js"), ")()");

/// Sets up the world of plugins' scripts, unless that is done.
pub(crate) const RESTRICTED: &str =
    concat!("Object.hasOwn(globalThis, 'kashsearchRestricted') || (", include_str!("../dist/restricted.js"), ")();");

/// The agent. Running it a second time in one world does nothing.
pub(crate) static AGENT: LazyLock<String> = LazyLock::new(|| {
    let flags: Map<_, _> = Flags::all().iter_names().map(|(name, flag)| (name.into(), flag.bits().into())).collect();
    let settings = json!({ "FLAGS": flags, "MAX_ELEMENTS": MAX_ELEMENTS });
    format!(
        "if (!Object.hasOwn(globalThis, 'kashsearchSettings')) {{\n\
         Object.defineProperty(globalThis, 'kashsearchSettings', {{ value: {settings} }});\n({})() }}",
        include_str!("../dist/agent.js")
    )
});

/// Has the agent and the hooks run in each new document.
pub(crate) fn document_scripts() -> [AddScriptToEvaluateOnNewDocumentParams; 2] {
    let mut agent = AddScriptToEvaluateOnNewDocumentParams::new(&*AGENT);
    agent.world_name = Some(WORLD.into());
    [agent, AddScriptToEvaluateOnNewDocumentParams::new(HOOKS)]
}
