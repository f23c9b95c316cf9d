//! The tools as MCP lists them.

use std::sync::LazyLock;

use rmcp::model::{Tool, ToolAnnotations};

use crate::command::{SIGNATURES, Signature};

/// The tools that, whatever their arguments, send no input to a page, open none and write no file. Clients run these
/// without asking. `find` can open a page, and `extract` can click and save.
///
/// The others need no hints, since the protocol's defaults are true of them: they may destroy, and reach the open web.
const READ_ONLY: [&str; 8] = ["assert", "diff", "query", "reorient", "scope", "screenshot", "tabs", "watch"];

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| SIGNATURES.iter().map(describe).collect());

fn describe(signature: &'static Signature) -> Tool {
    let mut tool = Tool::new(&signature.name, &signature.description, signature.input.clone());
    tool.annotations = READ_ONLY.contains(&&*signature.name).then(|| ToolAnnotations::new().read_only(true));
    tool
}

pub(super) fn all() -> &'static [Tool] {
    &TOOLS
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn the_list_of_tools_is_small() {
        let tokens = kashsearch_text::tokens::count(&serde_json::json!(super::all()).to_string());
        assert!(tokens <= 1500, "{tokens}");
    }

    /// A new argument of one of these is a reason to ask again whether it only reads.
    #[test]
    fn these_tools_only_read() {
        let marked = super::all()
            .iter()
            .filter(|tool| tool.annotations.as_ref().is_some_and(|it| it.read_only_hint == Some(true)));
        let signature = |tool: &super::Tool| {
            let arguments = tool.input_schema["properties"].as_object().unwrap().keys();
            format!("{}({})", tool.name, Vec::from_iter(arguments.cloned()).join(", "))
        };
        expect![[r#"
            scope(region)
            query(question)
            assert(condition, values)
            watch(condition, timeout, values)
            screenshot(region)
            diff()
            reorient()
            tabs()"#]]
        .assert_eq(&Vec::from_iter(marked.map(signature)).join("\n"));
    }
}
