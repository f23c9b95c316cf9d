//! The generated bindings, and what joins them to the SDK's traits. Public only for [`crate::register!`].

use std::marker::PhantomData;

use self::action::exports::kashsearch::plugin::action::Guest as ActionGuest;
use self::extractor::exports::kashsearch::plugin::extractor::Guest as ExtractorGuest;
use self::host::{model, requests};
use self::stage::exports::kashsearch::plugin::stage::{Candidate, Guest as StageGuest};
use crate::{Action, Extractor, Page, Stage, Tools};

mod imports {
    wit_bindgen::generate!({ path: "../../wit", world: "host" });
}

pub use self::imports::kashsearch::plugin as host;

macro_rules! exports {
    ($module:ident, $world:literal, $export_macro:literal) => {
        pub mod $module {
            wit_bindgen::generate!({
                path: "../../wit",
                world: $world,
                pub_export_macro: true,
                export_macro_name: $export_macro,
                with: {
                    "kashsearch:plugin/log@1.1.0": crate::glue::host::log,
                    "kashsearch:plugin/model@1.1.0": crate::glue::host::model,
                    "kashsearch:plugin/requests@1.1.0": crate::glue::host::requests,
                    "kashsearch:plugin/settings@1.1.0": crate::glue::host::settings,
                },
            });
        }
    };
}

exports!(extractor, "extractor-plugin", "export_extractor");
exports!(stage, "stage-plugin", "export_stage");
exports!(action, "action-plugin", "export_action");

/// A plugin as the bindings call it.
pub struct Export<T>(PhantomData<T>);

impl<T: Extractor> ExtractorGuest for Export<T> {
    fn extract(page: &model::Page, request: &requests::Extraction) -> Result<String, String> {
        run(|| Page::lend(page, |page| T::extract(page, &request.into()))).map(|data| data.to_string())
    }
}

impl<T: Stage> StageGuest for Export<T> {
    fn resolve(page: &model::Page, request: &requests::Lookup) -> Result<Vec<Candidate>, String> {
        let found = run(|| Page::lend(page, |page| T::resolve(page, &request.into())))?;
        Ok(found.into_iter().map(|crate::Candidate { node, confidence }| Candidate { node, confidence }).collect())
    }
}

impl<T: Action> ActionGuest for Export<T> {
    fn run(request: &requests::Invocation) -> Result<String, String> {
        run(|| T::run(&request.into(), &Tools)).map(|result| result.to_string())
    }
}

fn run<T>(plugin: impl FnOnce() -> crate::Result<T>) -> Result<T, String> {
    // A panic ends in a trap, which carries no message.
    std::panic::set_hook(Box::new(|panic| crate::log(panic)));
    plugin().map_err(|error| error.to_string())
}
