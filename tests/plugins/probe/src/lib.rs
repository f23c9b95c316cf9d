//! A plugin for tests. The words that it is called with say what it does: `probe read text h1`, `click !loop`.
//! Its action is announced by the tests that need it, since that takes a site.

use std::hint::black_box;

use kashsearch_sdk::glue::action::kashsearch::plugin::tools;
use kashsearch_sdk::{
    Action, Candidate, Extraction, Extractor, Invocation, Lookup, Node, Page, Result, Stage, Tools, Value, json, log,
    register, serde_json, settings,
};

struct Probe;

impl Extractor for Probe {
    fn extract(page: &Page, request: &Extraction) -> Result<Value> {
        let (command, rest) = first_word(first_word(&request.what).1);
        let (name, selector) = first_word(rest);
        Ok(match command {
            "page" => json!({ "url": page.url(), "title": page.title(), "width": page.viewport().width }),
            "describe" => page.select(rest)?.into_iter().map(describe).collect(),
            "read" => json!(page.read(&page.select(selector)?, name)?),
            "test" => json!(page.select(selector)?.iter().map(|node| node.is(name)).collect::<Result<Vec<_>, _>>()?),
            "evaluate" => json!({ "value": page.evaluate(rest)? }),
            "return" => serde_json::from_str(rest)?,
            "settings" => settings(),
            "markdown" => json!(page.markdown(&page.select(rest)?)?),
            "tools" => json!(tools::call("back", "{}").err().map(|fault| fault.kind)),
            "huge-output" => json!("x".repeat(9 << 20)),
            "huge-answer" => json!(page.read(&page.select("script")?.repeat(1000), "json")?),
            vice => misbehave(vice).map(|()| Value::Null)?,
        })
    }
}

impl Stage for Probe {
    fn resolve(page: &Page, request: &Lookup) -> Result<Vec<Candidate>> {
        let Some(command) = request.target.strip_prefix('!') else { return Ok(Vec::new()) };
        log(format!("{} {:?}", request.verb, request.qualifiers));
        let (selector, confidence) = match command {
            "nan" => ("button", f64::NAN),
            "buttons" => ("button", 0.75),
            vice => return misbehave(vice).map(|()| Vec::new()),
        };
        Ok(page.select(selector)?.into_iter().map(|node| Candidate::new(node, confidence)).collect())
    }
}

impl Action for Probe {
    fn run(request: &Invocation, tools: &Tools) -> Result<Value> {
        let (tool, rest) = first_word(request.values["call"].as_str().unwrap_or_default());
        let answer = match tool {
            "get" => tools.get(rest).map(|response| json!([response.status, response.body])),
            "forever" => loop {
                tools.call(rest, &Value::Null).ok();
            },
            "vice" => return misbehave(rest).map(|()| Value::Null),
            _ => tools.call(tool, &serde_json::from_str(rest)?),
        };
        Ok(json!({ &request.action: answer.map_err(|fault| format!("{}: {fault}", fault.kind))? }))
    }
}

register!(Action for Probe);
register!(Extractor for Probe);
register!(Stage for Probe);

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn describe(node: Node<'_>) -> Value {
    json!({
        "role": node.role(),
        "name": node.name(),
        "attributes": node.attributes().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>(),
        "parent": node.parent().map(Node::tag),
        "heading": node.heading().map(Node::text),
        "width": node.rect().width,
        "font": node.font_size(),
    })
}

fn misbehave(vice: &str) -> Result<()> {
    log(format!("about to {vice}"));
    match vice {
        "loop" => loop {
            black_box(());
        },
        "hoard" => loop {
            black_box(Vec::<u8>::with_capacity(16 << 20)).leak();
        },
        "recurse" => log(recurse(0)),
        "panic" => panic!("the probe gave up"),
        "flood" => loop {
            log("x".repeat(1000));
        },
        _ => {}
    }
    Err(format!("nothing to do for {vice}\nmodified: [Total: 0]").into())
}

/// Keeps nothing in linear memory, so it is the engine's own stack that runs out.
fn recurse(depth: u64) -> u64 {
    if depth == u64::MAX { 0 } else { recurse(depth + 1).rotate_left(3) ^ recurse(depth + 2) }
}
