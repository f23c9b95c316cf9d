//! Starts QuickJS, loads modules from the host, and makes one call.

use std::mem::ManuallyDrop;

use rquickjs::convert::Coerced;
use rquickjs::function::Rest;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Context, Ctx, Error, Exception, FromJs, Function, Module, Object, Promise, Result, Runtime};

use crate::{bindings, source};

/// Low enough that deep recursion throws, with its line, before either of the component's stacks runs out.
const STACK: usize = 256 << 10;
/// The module of an author's plugin.
const PLUGIN: &str = "plugin";

/// Calls a function of `interpreter.js` with the host's imports and then `arguments`, and waits for its promise.
pub fn call<T: for<'js> FromJs<'js>>(
    function: &str,
    arguments: impl for<'js> FnOnce(&Ctx<'js>) -> Result<Vec<Object<'js>>>,
) -> std::result::Result<T, String> {
    // An instance serves one call, so freeing anything would only cost time.
    let runtime = ManuallyDrop::new(Runtime::new().map_err(|error| error.to_string())?);
    runtime.set_max_stack_size(STACK);
    runtime.set_loader(Modules, Modules);
    let context = ManuallyDrop::new(Context::full(&runtime).map_err(|error| error.to_string())?);
    context.with(|ctx| {
        let call = || {
            let module: Object = Module::import(&ctx, "interpreter.js")?.finish()?;
            let function: Function = module.get(function)?;
            function.call::<_, Promise>((bindings::imports(&ctx)?, Rest(arguments(&ctx)?)))?.finish()
        };
        call().map_err(|error| match error {
            Error::Exception => ctx.catch().get::<Coerced<String>>().map(|text| text.0).unwrap_or_default(),
            Error::WouldBlock => "it awaits a promise that nothing can settle".into(),
            error => error.to_string(),
        })
    })
}

struct Modules;

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        match (base, name) {
            (_, "kashsearch") => Ok("kashsearch.js".into()),
            (PLUGIN, _) => {
                let advice =
                    "a one-file plugin imports only 'kashsearch'; with a plugin.toml, `plugin build` bundles others";
                Err(Exception::throw_reference(ctx, &format!("cannot import '{name}': {advice}")))
            }
            _ => Ok(name.trim_start_matches("./").into()),
        }
    }
}

impl Loader for Modules {
    fn load<'js>(&mut self, ctx: &Ctx<'js>, name: &str, _: Option<ImportAttributes<'js>>) -> Result<Module<'js>> {
        Module::declare(ctx.clone(), name, source(name).ok_or_else(|| Error::new_loading(name))?)
    }
}
