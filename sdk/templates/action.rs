use kashsearch_sdk::{Action, Invocation, Result, Tools, Value, json, register};

struct Plugin;

impl Action for Plugin {
    fn run(_request: &Invocation, tools: &Tools) -> Result<Value> {
        tools.navigate("{{path}}")?;
        Ok(json!({ "title": tools.query("title")? }))
    }
}

register!(Action for Plugin);
