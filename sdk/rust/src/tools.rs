//! The browser, as an action drives it.

use crate::glue::action::kashsearch::plugin::tools;
use crate::{Fault, Value, json};

/// The tools. Each call returns once the page has settled, and is held to the plugin's `sites` and `access`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tools;

impl Tools {
    /// Calls any tool that `wit/tools.wit` lists, with its arguments as an object.
    pub fn call(&self, tool: &str, arguments: &Value) -> Result<Value, Fault> {
        Ok(serde_json::from_str(&tools::call(tool, &arguments.to_string())?).unwrap_or_default())
    }

    /// Opens an address, which may be relative to the open page, and gives the view.
    pub fn navigate(&self, url: &str) -> Result<String, Fault> {
        self.text("navigate", &json!({ "url": url }))
    }

    /// Carries out an intent, and gives what changed. `{{name}}` stands for one of the action's own values.
    pub fn act(&self, intent: &str) -> Result<String, Fault> {
        self.act_with(intent, &Value::Null)
    }

    /// Like [`Self::act`], with an object of further values. None is ever read as a command.
    pub fn act_with(&self, intent: &str, values: &Value) -> Result<String, Fault> {
        self.text("act", &json!({ "intent": intent, "values": values }))
    }

    /// Answers a question. One that has no sure answer is a fault of the kind `no_answer`.
    pub fn query(&self, question: &str) -> Result<String, Fault> {
        self.text("query", &json!({ "question": question }))
    }

    /// Whether a condition holds.
    pub fn assert(&self, condition: &str) -> Result<bool, Fault> {
        Ok(self.call("assert", &json!({ "condition": condition }))? == true)
    }

    /// Waits until a condition holds, and gives what changed.
    pub fn watch(&self, condition: &str) -> Result<String, Fault> {
        self.text("watch", &json!({ "condition": condition }))
    }

    /// All of the data, however long.
    pub fn extract(&self, what: &str) -> Result<Value, Fault> {
        self.call("extract", &json!({ "what": what }))
    }

    /// Finds text, and gives the view around it.
    pub fn find(&self, keyword: &str) -> Result<String, Fault> {
        self.text("find", &json!({ "keyword": keyword }))
    }

    /// The view of a region, or of the page.
    pub fn view(&self, region: Option<&str>) -> Result<String, Fault> {
        self.text("view", &json!({ "region": region }))
    }

    /// Goes back, and gives the view.
    pub fn back(&self) -> Result<String, Fault> {
        self.text("back", &json!({}))
    }

    /// Sends a GET request. See [`Self::request`].
    pub fn get(&self, url: &str) -> Result<Response, Fault> {
        self.request("GET", url, &[], None)
    }

    /// Sends a request as the open page would, with its cookies. An error status is a response like any other.
    pub fn request(
        &self,
        method: &str,
        url: &str,
        headers: &[(&str, &str)],
        body: Option<&str>,
    ) -> Result<Response, Fault> {
        let headers = Vec::from_iter(headers.iter().map(|&(name, value)| (name.into(), value.into())));
        let tools::Response { status, url, headers, body } = tools::request(method, url, &headers, body)?;
        Ok(Response { status, url, headers, body })
    }

    fn text(&self, tool: &str, arguments: &Value) -> Result<String, Fault> {
        Ok(self.call(tool, arguments)?.as_str().unwrap_or_default().into())
    }
}

/// What a server answered, after any redirects.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Response {
    /// Its status.
    pub status: u16,
    /// The address that answered.
    pub url: String,
    /// The headers that the page's own scripts could read, with names in lower case.
    pub headers: Vec<(String, String)>,
    /// Its body.
    pub body: String,
}
