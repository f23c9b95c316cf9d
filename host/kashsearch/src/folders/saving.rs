//! Which names a page's content may be saved under.
//!
//! A page chooses what is saved, so the file must be one that nothing runs and no agent obeys.

use std::path::Path;

pub(super) const DATA_EXTENSIONS: [&str; 6] = ["json", "jsonl", "csv", "tsv", "md", "txt"];

/// Coding agents load `NAME.md`, and variants such as `NAME.local.md`, as their instructions.
const INSTRUCTION_NAMES: [&str; 11] = [
    "agent",
    "agents",
    "claude",
    "codex",
    "copilot-instructions",
    "crush",
    "gemini",
    "qwen",
    "replit",
    "skill",
    "warp",
];
/// They load a file with one of these endings too, whatever comes before it.
const INSTRUCTION_ENDINGS: [&str; 4] = [".agent.md", ".chatmode.md", ".instructions.md", ".prompt.md"];
/// These settings lie outside a dot folder, and name programs for an agent to start.
const SETTINGS_NAMES: [&str; 4] = ["claude_desktop_config.json", "crush.json", "mcp.json", "opencode.json"];

pub(super) fn is_data_file(path: &Path) -> bool {
    let name = lowercase_name(path);
    // On Windows a colon names a stream within another file, which writing the stream creates.
    let is_stream = cfg!(windows) && name.contains(':');
    !is_stream && name.rsplit_once('.').is_some_and(|(_, extension)| DATA_EXTENSIONS.contains(&extension))
}

pub(super) fn is_agent_file(path: &Path) -> bool {
    let name = lowercase_name(path);
    let stem = name.split('.').next().unwrap_or_default();
    (name.ends_with(".md") && INSTRUCTION_NAMES.contains(&stem))
        || INSTRUCTION_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || SETTINGS_NAMES.contains(&&*name)
}

/// Some file systems ignore letter case.
fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
