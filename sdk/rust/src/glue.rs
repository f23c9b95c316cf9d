//! The generated bindings, and what joins them to the SDK's traits. Public only for [`crate::register!`].

use std::marker::PhantomData;

use self::extractor::exports::kashsearch::plugin::extractor::Guest as ExtractorGuest;
use self::host::{model, requests};
use self::stage::exports::kashsearch::plugin::stage::{Candidate, Guest as StageGuest};
use crate::{Extractor, Page, Stage};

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
                    "kashsearch:plugin/log@1.0.0": crate::glue::host::log,
                    "kashsearch:plugin/model@1.0.0": crate::glue::host::model,
                    "kashsearch:plugin/requests@1.0.0": crate::glue::host::requests,
                },
            });
        }
    };
}

exports!(extractor, "extractor-plugin", "export_extractor");
exports!(stage, "stage-plugin", "export_stage");

/// A plugin as the bindings call it.
pub struct Export<T>(PhantomData<T>);

impl<T: Extractor> ExtractorGuest for Export<T> {
    fn extract(page: &model::Page, request: &requests::Extraction) -> Result<String, String> {
        run(page, |page| T::extract(page, &request.into())).map(|data| data.to_string())
    }
}

impl<T: Stage> StageGuest for Export<T> {
    fn resolve(page: &model::Page, request: &requests::Lookup) -> Result<Vec<Candidate>, String> {
        let found = run(page, |page| T::resolve(page, &request.into()))?;
        Ok(found.into_iter().map(|crate::Candidate { node, confidence }| Candidate { node, confidence }).collect())
    }
}

fn run<T>(page: &model::Page, plugin: impl FnOnce(&Page) -> crate::Result<T>) -> Result<T, String> {
    // A panic ends in a trap, which carries no message.
    std::panic::set_hook(Box::new(|panic| crate::log(panic)));
    Page::lend(page, plugin).map_err(|error| error.to_string())
}
