//! The JavaScript that runs in pages.
//!
//! The scripts are written as ES modules, so that tools can check it. A page takes only a classic script, so the modules
//! are joined into one scope here, in an order in which each one's constants come before their use.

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

/// What runs in the page's own world, ahead of the page.
pub(crate) static HOOKS: LazyLock<String> = LazyLock::new(|| {
    let modules = [
        include_str!("scripts/hooks/wrap.js"),
        include_str!("scripts/hooks/copying.js"),
        include_str!("scripts/hooks/elements.js"),
        include_str!("scripts/hooks/responses.js"),
        include_str!("scripts/hooks/sheets.js"),
        include_str!("scripts/hooks/timers.js"),
    ];
    format!("(() => {{{}}})()", modules.map(without_module_syntax).concat())
});

/// The function that fills an origin's storage.
pub(crate) static RESTORE_STORAGE: LazyLock<String> =
    LazyLock::new(|| without_module_syntax(include_str!("scripts/storage.js")));

/// The function that reads an origin's storage.
pub(crate) static SAVE_STORAGE: LazyLock<String> =
    LazyLock::new(|| without_module_syntax(include_str!("scripts/saving.js")));

/// Sets up the world of plugins' scripts, unless that is done.
pub(crate) static RESTRICTED: LazyLock<String> = LazyLock::new(|| {
    let modules = [include_str!("scripts/culprit.js"), include_str!("scripts/restricted.js")];
    let modules = modules.map(without_module_syntax).concat();
    format!("Object.hasOwn(globalThis, 'kashsearchRestricted') || (() => {{ 'use strict';\n{modules}}})();")
});

const MODULES: &[&str] = &[
    include_str!("scripts/agent/host.js"),
    include_str!("scripts/agent/tree.js"),
    include_str!("scripts/agent/entries.js"),
    include_str!("scripts/agent/internals.js"),
    include_str!("scripts/agent/contrast.js"),
    include_str!("scripts/agent/shapes.js"),
    include_str!("scripts/agent/passwords.js"),
    include_str!("scripts/agent/look.js"),
    include_str!("scripts/agent/rules.js"),
    include_str!("scripts/agent/hover.js"),
    include_str!("scripts/agent/counters.js"),
    include_str!("scripts/agent/generated.js"),
    include_str!("scripts/agent/content.js"),
    include_str!("scripts/agent/churn.js"),
    include_str!("scripts/agent/sight.js"),
    include_str!("scripts/agent/toasts.js"),
    include_str!("scripts/agent/press.js"),
    include_str!("scripts/agent/changes.js"),
    include_str!("scripts/agent/overlays.js"),
    include_str!("scripts/agent/walk.js"),
    include_str!("scripts/agent/capture.js"),
    include_str!("scripts/agent/idle.js"),
    include_str!("scripts/agent/items.js"),
    include_str!("scripts/agent/reach.js"),
    include_str!("scripts/agent/reveal.js"),
    include_str!("scripts/agent/aim.js"),
    include_str!("scripts/agent/drag.js"),
    include_str!("scripts/agent/fields.js"),
    include_str!("scripts/agent/selection.js"),
    include_str!("scripts/agent/files.js"),
    include_str!("scripts/agent/scroll.js"),
    include_str!("scripts/agent/showing.js"),
    include_str!("scripts/agent/conceal.js"),
    include_str!("scripts/agent/clipboard.js"),
    include_str!("scripts/agent/request.js"),
    include_str!("scripts/agent/main.js"),
];

/// The agent. Running it a second time in one world does nothing.
pub(crate) static AGENT: LazyLock<String> = LazyLock::new(|| {
    let flags: Map<_, _> = Flags::all().iter_names().map(|(name, flag)| (name.into(), flag.bits().into())).collect();
    let settings = json!({ "FLAGS": flags, "MAX_ELEMENTS": MAX_ELEMENTS });
    let modules: String = MODULES.iter().map(|module| without_module_syntax(module)).collect();
    format!(
        "(() => {{ 'use strict'; if (Object.hasOwn(globalThis, 'kashsearchSettings')) return;\n\
         Object.defineProperty(globalThis, 'kashsearchSettings', {{ value: {settings} }});\n{modules}}})()"
    )
});

/// Has the agent and the hooks run in each new document.
pub(crate) fn document_scripts() -> [AddScriptToEvaluateOnNewDocumentParams; 2] {
    let (mut agent, hooks) =
        (AddScriptToEvaluateOnNewDocumentParams::new(&*AGENT), AddScriptToEvaluateOnNewDocumentParams::new(&*HOOKS));
    agent.world_name = Some(WORLD.into());
    [agent, hooks]
}

fn without_module_syntax(module: &str) -> String {
    let mut in_import = false;
    let mut script = String::new();
    for line in module.lines() {
        in_import |= line.starts_with("import ");
        if !in_import {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
        in_import &= !line.ends_with(';');
    }
    script
}
