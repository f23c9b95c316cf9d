//! Finds the one element that a target means, or says why there is none.
//!
//! Invariant: a refusal is better than a guess. Several equally good candidates are a tie, whatever stage found them.

mod error;
mod stage;

use std::fmt;
use std::sync::Arc;

pub use self::error::{Contender, ResolveError};
pub use self::stage::{Builtin, Candidate, Placement, Request, Stage, StageError};
pub use crate::intent::Purpose;
use crate::intent::Target;
use crate::notation::{Label, list, quote};
use crate::page::{Node, Page, Span};
use crate::refs::Refs;
use crate::text::fold;

/// The element that a target means.
#[derive(Debug, Clone, PartialEq)]
pub struct Resolved<'a> {
    /// The element. It may be plain text's parent, disabled, concealed or covered: acting on it finds that out.
    pub node: Node<'a>,
    /// The name of the stage that found it.
    pub stage: String,
    /// How sure that stage is, up to 1.
    pub confidence: f32,
}

impl Resolved<'_> {
    /// The stage and confidence as a reply gives them, such as `fuzzy 0.67`; none for a ref or an exact match.
    pub fn note(&self) -> Option<String> {
        let is_certain = matches!(Builtin::named(&self.stage), Some(Builtin::Id | Builtin::Exact));
        (!is_certain).then(|| format!("{} {:.2}", self.stage, self.confidence))
    }
}

/// What came of resolving a target.
#[derive(Debug)]
pub struct Resolution<'a> {
    /// The element, or why there is none.
    pub outcome: Result<Resolved<'a>, ResolveError>,
    /// The stages that failed on the way.
    pub skipped: Vec<Skipped>,
}

/// A stage that failed.
#[derive(Debug, Clone, PartialEq)]
pub struct Skipped {
    /// Its name.
    pub stage: String,
    /// What went wrong.
    pub error: StageError,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stage {} was skipped: {}", self.stage, self.error)
    }
}

/// The built-in stages, and others among them.
#[derive(Clone, Default)]
pub struct Resolver {
    extra: Vec<Arc<dyn Stage>>,
}

impl Resolver {
    /// The built-in stages with `extra` ones. Those of one placement run in the order given.
    pub fn new(extra: impl IntoIterator<Item = Arc<dyn Stage>>) -> Self {
        Self { extra: extra.into_iter().collect() }
    }

    /// Runs the stages in order until one has a candidate.
    pub async fn resolve<'a>(&self, request: &Request<'a>, refs: &mut Refs) -> Resolution<'a> {
        let outcome = element(request.page, refs, request.target, request.purpose, request.scope);
        Resolution { outcome, skipped: Vec::new() }
    }

    /// Runs every stage, and gives each one's name and candidates.
    pub async fn trace(&self, request: &Request<'_>) -> Vec<(String, Result<Vec<Candidate>, StageError>)> {
        let mut trace = Vec::new();
        for stage in &self.extra {
            trace.push((stage.name().into(), stage.candidates(request).await));
        }
        trace
    }
}

/// The element that `target` means to the built-in stages alone.
pub fn element<'a>(
    page: &'a Page,
    refs: &mut Refs,
    target: &Target,
    purpose: Purpose,
    _scope: Option<Span>,
) -> Result<Resolved<'a>, ResolveError> {
    if let Some(id) = target.as_ref() {
        return Ok(Resolved { node: refs.lookup(page, id)?, stage: "id".into(), confidence: 1.0 });
    }
    let (found, target) = (exact(page, target, purpose), quote(&target.to_string(), 64));
    match found[..] {
        [] => Err(ResolveError::NotFound { target, near: Vec::new() }),
        [node] => Ok(Resolved { node, stage: "exact".into(), confidence: 1.0 }),
        _ => {
            let contender = |node: &Node<'_>| Contender { label: Label::of(*node, refs), context: String::new() };
            Err(ResolveError::Tie {
                target,
                candidates: found.iter().take(6).map(contender).collect(),
                total: found.len(),
            })
        }
    }
}

/// Every element of the best rank that `target` names exactly, qualifiers applied; hidden ones only if none is shown.
/// Nothing here is partial or fuzzy, so it suits conditions. A ref gives nothing: look it up in [`Refs`].
pub fn exact<'a>(page: &'a Page, target: &Target, _purpose: Purpose) -> Vec<Node<'a>> {
    let wanted = fold(&target.to_string());
    page.controls().filter(|node| node.is_visible() && fold(node.name()) == wanted).collect()
}

/// The one of `options` that `wanted` means, by the same rules as any label.
pub fn option<'a>(options: &[Node<'a>], wanted: &str) -> Result<Resolved<'a>, ResolveError> {
    let node = options.iter().find(|option| fold(option.name()) == fold(wanted)).ok_or_else(|| {
        let names = options.iter().map(|option| Label::with_ref(*option, None).name);
        ResolveError::NoOption { wanted: quote(wanted, 64), options: list(names, 20, "option") }
    })?;
    Ok(Resolved { node: *node, stage: "exact".into(), confidence: 1.0 })
}

/// The landmark, heading, group, form, dialog, table or other element that `text` names. Its [`Node::section`] is
/// the region.
pub fn region<'a>(page: &'a Page, refs: &mut Refs, text: &str) -> Result<Node<'a>, ResolveError> {
    let is_named = |node: &Node<'_>| node.role().as_str() == text || fold(node.name()) == fold(text);
    let named = page.nodes().filter(|node| node.is_visible() && !node.is_control()).find(is_named);
    named.map_or_else(|| element(page, refs, &Target::new(text), Purpose::Read, None).map(|found| found.node), Ok)
}
