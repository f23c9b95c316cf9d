//! The host's side of `wit/model.wit`.
//!
//! Invariant: whatever a plugin asks, the answer is bounded in size, and the work ends with the call's time.

mod facts;
mod html;

use kashsearch_page::css::{self, CssError};
use kashsearch_page::evaluator::EvaluateError;
use kashsearch_page::{Node, NodeId, Span, geometry};
use kashsearch_read::markdown;
use kashsearch_text::clip;
use wasmtime::component::Resource;

pub(crate) use self::html::escape as escape_html;
use crate::limits::{self, size};
use crate::sandbox::Call;
use crate::sandbox::bindings::kashsearch::plugin::model::{self, Fault, Rect};

type Page = Resource<model::Page>;
type Answers<T> = Result<Vec<T>, Fault>;

impl model::Host for Call {}

impl model::HostPage for Call {
    fn url(&mut self, _: Page) -> String {
        self.page.url().to_owned()
    }

    fn title(&mut self, _: Page) -> String {
        self.page.title().to_owned()
    }

    fn viewport(&mut self, _: Page) -> Rect {
        self.page.viewport().into()
    }

    fn node_count(&mut self, _: Page) -> u32 {
        self.page.root().span().end.0
    }

    fn scope(&mut self, _: Page) -> model::Span {
        model::Span { start: self.scope.start.0, end: self.scope.end.0 }
    }

    fn select(&mut self, _: Page, within: model::Span, selector: String) -> Answers<u32> {
        let within = Span { start: NodeId(within.start), end: NodeId(within.end) };
        if within.end > self.page.root().span().end {
            return Err(Fault::no_such_node(within.end.0 - 1));
        }
        if selector.len() > limits::SELECTOR {
            return Err(Fault::over("the selector", limits::SELECTOR));
        }
        match css::matching(&self.page, within, &selector, &|_| self.clock.check().is_err()) {
            Ok(nodes) => Ok(nodes.iter().map(|node| node.id().0).collect()),
            Err(CssError::TooSlow) => Err(Fault::out_of_time()),
            Err(malformed) => Err(Fault::new("bad-selector", malformed.to_string())),
        }
    }

    fn read(&mut self, _: Page, nodes: Vec<u32>, field: String) -> Answers<Option<String>> {
        let weight = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        match field.strip_prefix('@') {
            Some(name) => self.each(&nodes, |node| facts::attribute(node, name).map(str::to_owned), weight),
            None => self.each(&nodes, facts::field(&field).ok_or_else(|| Fault::unknown("field", &field))?, weight),
        }
    }

    fn test(&mut self, _: Page, nodes: Vec<u32>, state: String) -> Answers<bool> {
        self.each(&nodes, facts::state(&state).ok_or_else(|| Fault::unknown("state", &state))?, |_| 0)
    }

    fn measure(&mut self, _: Page, nodes: Vec<u32>, quantity: String) -> Answers<Option<f64>> {
        self.each(&nodes, facts::quantity(&quantity).ok_or_else(|| Fault::unknown("quantity", &quantity))?, |_| 0)
    }

    fn follow(&mut self, _: Page, nodes: Vec<u32>, relation: String) -> Answers<Option<u32>> {
        let relative = facts::relation(&relation).ok_or_else(|| Fault::unknown("relation", &relation))?;
        self.each(&nodes, |node| Some(relative(node)?.id().0), |_| 0)
    }

    fn boxes(&mut self, _: Page, nodes: Vec<u32>) -> Answers<Rect> {
        self.each(&nodes, |node| node.rect().into(), |_| 0)
    }

    fn attributes(&mut self, _: Page, nodes: Vec<u32>) -> Answers<Vec<(String, String)>> {
        let owned = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
        let weight = |pair: &(String, String)| size_of_val(pair) + pair.0.len() + pair.1.len();
        let all = |node: Node<'_>| Vec::from_iter(node.attributes().map(owned));
        self.each(&nodes, all, |pairs| pairs.iter().map(weight).sum())
    }

    fn markdown(&mut self, _: Page, nodes: Vec<u32>) -> Result<String, Fault> {
        let mut spans = self.each(&nodes, |node| node.span(), |_| 0)?;
        spans.sort_by_key(|span| span.start);
        // What is left lies apart, so a search finds the one span that may hold a node.
        spans.dedup_by(|inner, outer| inner.start < outer.end);
        let Some((first, last)) = spans.first().zip(spans.last()) else { return Ok(String::new()) };
        let is_chosen = |node: Node<'_>| {
            spans.get(spans.partition_point(|span| span.end <= node.id())).is_some_and(|span| span.contains(node))
        };
        match markdown::write(&self.page, Span { start: first.start, end: last.end }, is_chosen) {
            text if text.len() > limits::ANSWER => Err(Fault::over("the answer", limits::ANSWER)),
            text => Ok(text),
        }
    }

    async fn evaluate(&mut self, _: Page, script: String) -> Result<String, Fault> {
        if script.len() > limits::SCRIPT {
            return Err(Fault::over("the script", limits::SCRIPT));
        }
        self.clock.check().map_err(|_| Fault::out_of_time())?;
        match self.evaluator.evaluate(&script, self.clock.left()).await? {
            value if value.len() > limits::ANSWER => Err(Fault::over("the script's value", limits::ANSWER)),
            value => Ok(value),
        }
    }

    fn drop(&mut self, _: Page) -> wasmtime::Result<()> {
        Ok(())
    }
}

impl Call {
    /// The `answer` for each of `nodes`. `weight` gives the bytes that one holds on the heap.
    fn each<T>(&self, nodes: &[u32], answer: impl Fn(Node<'_>) -> T, weight: impl Fn(&T) -> usize) -> Answers<T> {
        let mut bytes = 0;
        let one = |&id: &u32| {
            let answer = answer(self.page.get(NodeId(id)).ok_or_else(|| Fault::no_such_node(id))?);
            bytes += size_of::<T>() + weight(&answer);
            if bytes > limits::ANSWER {
                Err(Fault::over("the answer", limits::ANSWER))
            } else if self.clock.check().is_err() {
                Err(Fault::out_of_time())
            } else {
                Ok(answer)
            }
        };
        nodes.iter().map(one).collect()
    }
}

impl Fault {
    /// A fault of a kind that `wit/` names.
    pub fn new(kind: &str, message: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), message: message.into() }
    }

    fn no_such_node(id: u32) -> Self {
        Self::new("no-such-node", format!("the page has no node {id}"))
    }

    fn unknown(what: &str, name: &str) -> Self {
        Self::new("unknown-name", format!("there is no {what} {:?}; wit/model.wit lists them", clip(name, 40)))
    }

    pub(crate) fn over(what: &str, limit: usize) -> Self {
        Self::new("limit", format!("{what} is over the limit of {}", size(limit)))
    }

    fn out_of_time() -> Self {
        Self::new("limit", "the call is out of time")
    }
}

impl From<EvaluateError> for Fault {
    fn from(error: EvaluateError) -> Self {
        let kind = match error {
            EvaluateError::SideEffect | EvaluateError::RefusedCall(_) => "side-effect",
            EvaluateError::PasswordInReach => "password",
            EvaluateError::TimedOut(_) => "limit",
            EvaluateError::Failed(_) => "script",
        };
        Self::new(kind, error.to_string())
    }
}

impl From<geometry::Rect> for Rect {
    fn from(rect: geometry::Rect) -> Self {
        Self { x: rect.x.into(), y: rect.y.into(), width: rect.width.into(), height: rect.height.into() }
    }
}
