//! Adds an extractor and a resolver stage that run in this process: `cargo run --example native`.
#![expect(clippy::print_stdout, reason = "an example shows its results")]

use kashsearch::extract::{self, ExtractError, Extractor};
use kashsearch::page::BoxFuture;
use kashsearch::resolve::{self, Builtin, Candidate, Placement, Stage, StageError};
use kashsearch::{Engine, Error};
use serde_json::{Value, json};

const PAGE: &str = "data:text/html,<button accesskey=s onclick=\"document.title = 'Saved'\">Save</button>\
    <button accesskey=q>Quit</button>";

/// Knows controls by their access keys.
struct Shortcuts;

impl Extractor for Shortcuts {
    fn name(&self) -> &str {
        "shortcuts"
    }

    fn description(&self) -> &str {
        "each access key with its control"
    }

    fn keywords(&self) -> &[String] {
        &[]
    }

    fn extract<'a>(&'a self, request: &'a extract::Request<'a>) -> BoxFuture<'a, Result<Value, ExtractError>> {
        let nodes = request.span().nodes(request.page);
        let records =
            nodes.filter_map(|node| Some(json!({ "key": node.attribute("accesskey")?, "name": node.name() })));
        Box::pin(std::future::ready(Ok(records.collect())))
    }
}

/// Makes `click shortcut s` mean the control whose access key is `s`.
impl Stage for Shortcuts {
    fn name(&self) -> &str {
        "shortcuts"
    }

    fn placement(&self) -> Placement {
        Placement::After(Builtin::Exact)
    }

    fn candidates<'a>(
        &'a self,
        request: &'a resolve::Request<'a>,
    ) -> BoxFuture<'a, Result<Vec<Candidate>, StageError>> {
        Box::pin(async move {
            let text = request.text();
            let Some(key) = text.strip_prefix("shortcut ") else { return Ok(Vec::new()) };
            let controls = request.page().controls().filter(|node| node.attribute("accesskey") == Some(key));
            Ok(controls.map(|node| Candidate { node: node.id(), confidence: 1.0 }).collect())
        })
    }
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let engine = Engine::builder().extractor(Shortcuts).stage(Shortcuts).build();
    println!("{}", use_shortcuts(&engine).await?);
    engine.close().await;
    Ok(())
}

async fn use_shortcuts(engine: &Engine) -> Result<String, Error> {
    engine.navigate(PAGE).await?;
    Ok(format!("{}\n{}", engine.extract::<Value>("shortcuts").await?, engine.act("click shortcut s").await?))
}

#[cfg(test)]
#[tokio::test]
async fn both_take_part() {
    let home = tempfile::tempdir().unwrap();
    let engine = Engine::builder().home(home.path()).extractor(Shortcuts).stage(Shortcuts).build();
    let text = use_shortcuts(&engine).await.unwrap();
    assert!(text.starts_with(r#"[{"key":"s","name":"Save"},{"key":"q","name":"Quit"}]"#), "{text}");
    assert!(text.contains("click Save(e0) (shortcuts 1.00)") && engine.assert("title is Saved").await.unwrap().holds);
}
