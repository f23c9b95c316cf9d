//! The host's functions as JavaScript objects, in the shapes that jco gives them.

use kashsearch_sdk::glue::action::kashsearch::plugin::tools;
use kashsearch_sdk::glue::host::{log, model, requests, settings};
use rquickjs::convert::List;
use rquickjs::function::{Func, Opt};
use rquickjs::{Ctx, FromJs, IntoJs, Object, Result, TypedArray, Value};

/// An object with these properties.
macro_rules! object {
    ($ctx:expr, { $($name:ident: $value:expr),* $(,)? }) => {{
        let object = Object::new($ctx.clone())?;
        $(object.set(stringify!($name), $value)?;)*
        object
    }};
}

type Pairs = Vec<List<(String, String)>>;

/// What is there for every call.
pub fn imports<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    let request = |method: String, url: String, headers: Pairs, Opt(body): Opt<Option<String>>| {
        let headers = Vec::from_iter(headers.into_iter().map(|pair| pair.0));
        Answer(tools::request(&method, &url, &headers, body.flatten().as_deref()).map(Js))
    };
    Ok(object!(ctx, {
        log: object!(ctx, { write: Func::from(|line: String| log::write(&line)) }),
        settings: object!(ctx, { all: Func::from(settings::all) }),
        tools: object!(ctx, {
            call: Func::from(|tool: String, arguments: String| Answer(tools::call(&tool, &arguments))),
            request: Func::from(request),
        }),
        source: Func::from(|name: String| crate::source(&name)),
    }))
}

pub fn page<'js>(ctx: &Ctx<'js>, page: &model::Page) -> Result<Object<'js>> {
    // SAFETY: the second handle is never dropped, and no JavaScript runs once the call that lent the first is over.
    let page: &'static model::Page = Box::leak(Box::new(unsafe { model::Page::from_handle(page.handle()) }));
    let attributes =
        |Nodes(nodes)| Answer(page.attributes(&nodes).map(|all| Vec::from_iter(all.into_iter().map(pairs))));
    Ok(object!(ctx, {
        url: Func::from(|| page.url()),
        title: Func::from(|| page.title()),
        viewport: Func::from(|| Js(page.viewport())),
        scope: Func::from(|| Js(page.scope())),
        select: Func::from(|Js(within), selector: String| Answer(page.select(within, &selector))),
        read: Func::from(|Nodes(nodes), field: String| Answer(page.read(&nodes, &field))),
        test: Func::from(|Nodes(nodes), state: String| Answer(page.test(&nodes, &state))),
        measure: Func::from(|Nodes(nodes), quantity: String| Answer(page.measure(&nodes, &quantity))),
        follow: Func::from(|Nodes(nodes), relation: String| Answer(page.follow(&nodes, &relation))),
        boxes: Func::from(|Nodes(nodes)| Answer(page.boxes(&nodes).map(|all| Vec::from_iter(all.into_iter().map(Js))))),
        attributes: Func::from(attributes),
        markdown: Func::from(|Nodes(nodes)| Answer(page.markdown(&nodes))),
        evaluate: Func::from(|script: String| Answer(page.evaluate(&script))),
    }))
}

pub fn extraction<'js>(ctx: &Ctx<'js>, request: &requests::Extraction) -> Result<Object<'js>> {
    let what = request.what();
    Ok(object!(ctx, { what: Func::from(move || what.clone()) }))
}

pub fn lookup<'js>(ctx: &Ctx<'js>, request: &requests::Lookup) -> Result<Object<'js>> {
    let (verb, target, qualifiers) = (request.verb(), request.target(), request.qualifiers());
    Ok(object!(ctx, {
        verb: Func::from(move || verb.clone()),
        target: Func::from(move || target.clone()),
        qualifiers: Func::from(move || pairs(qualifiers.clone())),
    }))
}

pub fn invocation<'js>(ctx: &Ctx<'js>, request: &requests::Invocation) -> Result<Object<'js>> {
    let (action, values) = (request.action(), request.values());
    Ok(object!(ctx, { action: Func::from(move || action.clone()), values: Func::from(move || values.clone()) }))
}

fn pairs(pairs: Vec<(String, String)>) -> Pairs {
    pairs.into_iter().map(List).collect()
}

/// What the host answered. A fault is thrown, as the `payload` of an object.
struct Answer<T>(std::result::Result<T, model::Fault>);

impl<'js, T: IntoJs<'js>> IntoJs<'js> for Answer<T> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        match self.0 {
            Ok(answer) => answer.into_js(ctx),
            Err(model::Fault { kind, message }) => {
                Err(ctx.throw(object!(ctx, { payload: object!(ctx, { kind: kind, message: message }) }).into_value()))
            }
        }
    }
}

/// A `Uint32Array` of nodes.
struct Nodes(Vec<u32>);

impl<'js> FromJs<'js> for Nodes {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let nodes = TypedArray::<u32>::from_js(ctx, value)?;
        (0..nodes.len() as u32).map(|index| nodes.get(index)).collect::<Result<_>>().map(Self)
    }
}

/// A record of the interface as an object.
struct Js<T>(T);

impl<'js> FromJs<'js> for Js<model::Span> {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let span = Object::from_js(ctx, value)?;
        Ok(Self(model::Span { start: span.get("start")?, end: span.get("end")? }))
    }
}

impl<'js> IntoJs<'js> for Js<model::Span> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        Ok(object!(ctx, { start: self.0.start, end: self.0.end }).into_value())
    }
}

impl<'js> IntoJs<'js> for Js<model::Rect> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let model::Rect { x, y, width, height } = self.0;
        Ok(object!(ctx, { x: x, y: y, width: width, height: height }).into_value())
    }
}

impl<'js> IntoJs<'js> for Js<tools::Response> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let tools::Response { status, url, headers, body } = self.0;
        Ok(object!(ctx, { status: status, url: url, headers: pairs(headers), body: body }).into_value())
    }
}
