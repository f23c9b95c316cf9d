//! The tools as MCP lists them.

use std::sync::LazyLock;

use rmcp::model::Tool;

use crate::command::SIGNATURES;

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    SIGNATURES.iter().map(|tool| Tool::new(&tool.name, &tool.description, tool.input.clone())).collect()
});

pub(super) fn all() -> &'static [Tool] {
    &TOOLS
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_list_of_tools_is_small() {
        assert!(kashsearch_text::tokens::count(&serde_json::json!(super::all()).to_string()) <= 1500);
    }
}
