//! The commands and the names of events: those generated from Chrome's description of its protocol, and the few that
//! the generated types lack or get wrong.

use std::borrow::Cow;

pub(crate) use chromiumoxide_cdp::cdp::browser_protocol::{
    browser, dom, dom_debugger, emulation, fetch, input, inspector, io, network, page, security, storage, target,
};
pub(crate) use chromiumoxide_cdp::cdp::js_protocol::runtime;
use chromiumoxide_types::{Method, MethodId};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A command with its parameters.
pub(crate) trait Command: Send + Sync {
    fn method(&self) -> &'static str;
    fn params(&self) -> Value;
}

impl<C: Method + Serialize + Send + Sync> Command for C {
    fn method(&self) -> &'static str {
        let Cow::Borrowed(method) = self.identifier() else { unreachable!("a command's name is a constant") };
        method
    }

    fn params(&self) -> Value {
        json!(self)
    }
}

/// A script that does nothing. Its reply shows that the target is free to run one.
pub(crate) fn ping() -> runtime::EvaluateParams {
    runtime::EvaluateParams::new("0")
}

/// An argument that is passed by value.
pub(crate) fn argument(value: impl Into<Value>) -> runtime::CallArgument {
    runtime::CallArgument::builder().value(value).build()
}

/// Defines commands in the manner of the generated ones.
macro_rules! commands {
    ($($(#[$doc:meta])* $name:ident = $method:expr, { $($field:ident: $type:ty),* })*) => {$(
        $(#[$doc])*
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        pub(crate) struct $name {
            $(pub $field: $type),*
        }

        impl Method for $name {
            fn identifier(&self) -> MethodId {
                $method.into()
            }
        }
    )*};
}

commands! {
    /// Deprecated commands are not generated.
    GetFlattenedDocumentParams = "DOM.getFlattenedDocument", { depth: i64, pierce: bool }

    /// The generated type leaves out an empty list of items, which Chrome requires.
    DispatchDragEventParams = input::DispatchDragEventParams::IDENTIFIER,
        { r#type: input::DispatchDragEventType, x: f64, y: f64, data: Value }

    /// The generated type leaves out an empty list of files, which Chrome requires.
    SetFileInputFilesParams = dom::SetFileInputFilesParams::IDENTIFIER,
        { backend_node_id: dom::BackendNodeId, files: Vec<String> }

    EnableWebMcpParams = "WebMCP.enable", {}
    InvokeToolParams = "WebMCP.invokeTool", { frame_id: String, tool_name: String, input: Map<String, Value> }
    CancelInvocationParams = "WebMCP.cancelInvocation", { invocation_id: String }
}

/// Deprecated, but only this one tells in which tab a download began.
pub(crate) const DOWNLOAD_WILL_BEGIN_IN_TAB: &str = "Page.downloadWillBegin";
pub(crate) const TOOLS_ADDED: &str = "WebMCP.toolsAdded";
pub(crate) const TOOLS_REMOVED: &str = "WebMCP.toolsRemoved";
pub(crate) const TOOL_RESPONDED: &str = "WebMCP.toolResponded";
