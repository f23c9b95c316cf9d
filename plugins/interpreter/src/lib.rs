//! QuickJS as a component, which runs one-file plugins and scripts.
//!
//! It knows nothing of plugins: each export calls the function of its name in `sdk/js/interpreter.js`, with the host's
//! functions in the shapes that `sdk/js/host.d.ts` gives. So compiled and interpreted JavaScript share one SDK.

mod bindings;
mod engine;

use kashsearch_sdk::glue::action::exports::kashsearch::plugin::action;
use kashsearch_sdk::glue::extractor::exports::kashsearch::plugin::extractor;
use kashsearch_sdk::glue::host::{model, requests};
use kashsearch_sdk::glue::stage::exports::kashsearch::plugin::stage;
use rquickjs::{FromJs, Object};

wit_bindgen::generate!({ path: "interpreter.wit" });

struct Interpreter;

impl Guest for Interpreter {
    fn manifest() -> Result<String, String> {
        engine::call("manifest", |_| Ok(Vec::new()))
    }
}

impl extractor::Guest for Interpreter {
    fn extract(page: &model::Page, request: &requests::Extraction) -> Result<String, String> {
        engine::call("extract", |ctx| Ok(vec![bindings::page(ctx, page)?, bindings::extraction(ctx, request)?]))
    }
}

impl stage::Guest for Interpreter {
    fn resolve(page: &model::Page, request: &requests::Lookup) -> Result<Vec<stage::Candidate>, String> {
        let found: Vec<Candidate> =
            engine::call("resolve", |ctx| Ok(vec![bindings::page(ctx, page)?, bindings::lookup(ctx, request)?]))?;
        Ok(found.into_iter().map(|found| found.0).collect())
    }
}

impl action::Guest for Interpreter {
    fn run(request: &requests::Invocation) -> Result<String, String> {
        engine::call("run", |ctx| Ok(vec![bindings::invocation(ctx, request)?]))
    }
}

struct Candidate(stage::Candidate);

impl<'js> FromJs<'js> for Candidate {
    fn from_js(_: &rquickjs::Ctx<'js>, value: rquickjs::Value<'js>) -> rquickjs::Result<Self> {
        let fields = Object::from_value(value)?;
        Ok(Self(stage::Candidate { node: fields.get("node")?, confidence: fields.get("confidence")? }))
    }
}

/// The clock that QuickJS links against on this target, in microseconds.
#[unsafe(no_mangle)]
extern "C" fn __rquickjs_host_now_us() -> f64 {
    now() * 1e6
}

export!(Interpreter);
kashsearch_sdk::glue::extractor::export_extractor!(Interpreter with_types_in kashsearch_sdk::glue::extractor);
kashsearch_sdk::glue::stage::export_stage!(Interpreter with_types_in kashsearch_sdk::glue::stage);
kashsearch_sdk::glue::action::export_action!(Interpreter with_types_in kashsearch_sdk::glue::action);
