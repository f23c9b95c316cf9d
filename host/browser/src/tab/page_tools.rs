//! The tools that a page offers through WebMCP. Those of its frames are left out, since anyone's advert may be one.

use std::time::Instant;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::frames::RemoteObject;
use super::{State, Tab};
use crate::cdp::protocol::{CancelInvocationParams, InvokeToolParams, TOOL_RESPONDED, TOOLS_ADDED, TOOLS_REMOVED};
use crate::cdp::{CALL_LIMIT, Event};
use crate::{Error, Result};

/// A page that never stops registering tools must not fill the memory.
const MAX_TOOLS: usize = 100;

/// One of a page's tools. All of it is page text.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageTool {
    /// Its name.
    pub name: String,
    /// What it does.
    #[serde(default)]
    pub description: String,
    /// The JSON Schema of its input, which the browser does not check.
    #[serde(default)]
    pub input_schema: Value,
    frame_id: String,
    /// Its form, if it is one.
    backend_node_id: Option<u64>,
    #[serde(default)]
    annotations: Value,
}

impl PageTool {
    /// Whether it only fills in a form, which someone then has to submit.
    pub fn awaits_submit(&self) -> bool {
        self.backend_node_id.is_some() && self.annotations["autosubmit"] != true
    }
}

#[derive(Default)]
pub(super) struct PageTools {
    tools: Vec<PageTool>,
    last_response: Option<Responded>,
}

#[derive(Deserialize)]
struct Changed {
    tools: Vec<PageTool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Responded {
    invocation_id: String,
    #[serde(default)]
    status: String,
    #[serde(default)]
    output: Value,
    #[serde(default)]
    error_text: String,
    exception: Option<RemoteObject>,
}

impl Responded {
    fn into_result(self) -> Result<Value> {
        if self.status == "Completed" {
            return Ok(self.output);
        }
        let thrown = self.exception.and_then(|thrown| thrown.description.or_else(|| Some(thrown.value?.get().into())));
        let cause = thrown.or(Some(self.error_text).filter(|text| !text.is_empty())).unwrap_or(self.status);
        Err(Error::Script(cause.split("\n    at ").next().unwrap_or_default().into()))
    }
}

impl Tab {
    /// The tools that the page has now.
    pub fn page_tools(&self) -> Vec<PageTool> {
        self.state.lock().page_tools.tools.clone()
    }

    /// Begins an action that calls `tool`, and gives its output; null if it leaves the page or opens a dialog first.
    pub async fn call_page_tool(&self, tool: &PageTool, input: Map<String, Value>) -> Result<Value> {
        self.begin_action().await?;
        let invoke = InvokeToolParams { frame_id: tool.frame_id.clone(), tool_name: tool.name.clone(), input };
        let id = match self.call::<Responded>(&invoke).await {
            Ok(invoked) if !tool.awaits_submit() => invoked.invocation_id,
            Ok(_) | Err(Error::Dialog(_)) => return Ok(Value::Null),
            Err(error) => return Err(error.after_input()),
        };
        let ended = || {
            let mut state = self.state.lock();
            let response = state.page_tools.last_response.take_if(|response| response.invocation_id == id);
            response.map(Responded::into_result).or_else(|| match state.obstacle() {
                Some(Error::Dialog(_)) => Some(Ok(Value::Null)),
                Some(error) => Some(Err(error.after_input())),
                None => state.effects.has_loaded.then_some(Ok(Value::Null)),
            })
        };
        self.journal.until_deadline(Instant::now() + CALL_LIMIT, ended).await.unwrap_or_else(|| {
            self.session.post(&CancelInvocationParams { invocation_id: id });
            Err(Error::ScriptTimeout)
        })
    }

    pub(super) fn observe_page_tools(&self, state: &mut State, event: &Event<'_>) -> Option<()> {
        let PageTools { tools, last_response } = &mut state.page_tools;
        match event.method {
            TOOLS_ADDED | TOOLS_REMOVED => {
                for changed in event.read::<Changed>()?.tools.into_iter().filter(|it| *it.frame_id == *self.target) {
                    tools.retain(|tool| tool.name != changed.name);
                    tools.extend((event.method == TOOLS_ADDED && tools.len() < MAX_TOOLS).then_some(changed));
                }
            }
            TOOL_RESPONDED => *last_response = event.read(),
            _ => {}
        }
        Some(())
    }
}
