//! What a resolver stage is, be it built in, native or a plugin.

use std::sync::Arc;

use kashsearch_page::evaluator::{BoxFuture, Evaluator};
use kashsearch_page::{NodeId, Page, Span};

use super::pursuit::Pursuit;
use crate::intent::description::{Basis, Description};
use crate::intent::{Purpose, Target};

/// One way of finding the elements that a target may mean.
pub trait Stage: Send + Sync {
    /// What replies call it.
    fn name(&self) -> &str;

    /// When it runs.
    fn placement(&self) -> Placement;

    /// The elements that fit. The resolver filters them by the target's qualifiers and applies the tie rule.
    fn candidates<'a>(&'a self, request: &'a Request<'a>) -> BoxFuture<'a, Result<Vec<Candidate>, StageError>>;
}

/// The five stages that every resolver has, in their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Builtin {
    /// A ref.
    Id,
    /// A whole label, ignoring case, accents, spacing and decoration.
    Exact,
    /// Part of a label, a role or a synonym.
    Semantic,
    /// Boxes and containers.
    Spatial,
    /// A label with a typo.
    Fuzzy,
}

impl Builtin {
    /// All of them, in order.
    pub const ALL: [Self; 5] = [Self::Id, Self::Exact, Self::Semantic, Self::Spatial, Self::Fuzzy];

    /// Its name in replies and manifests. These strings are public API.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Exact => "exact",
            Self::Semantic => "semantic",
            Self::Spatial => "spatial",
            Self::Fuzzy => "fuzzy",
        }
    }

    /// The stage of a name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.as_str() == name)
    }
}

impl Stage for Builtin {
    fn name(&self) -> &str {
        self.as_str()
    }

    fn placement(&self) -> Placement {
        Placement::After(*self)
    }

    fn candidates<'a>(&'a self, request: &'a Request<'a>) -> BoxFuture<'a, Result<Vec<Candidate>, StageError>> {
        let mut pursuit = Pursuit::new(request.page, request.target, request.purpose, request.scope, Vec::new());
        let hits = pursuit.candidates(*self).into_iter().flat_map(|found| found.hits);
        let candidates = hits.map(|hit| Candidate { node: hit.element().id(), confidence: hit.confidence }).collect();
        Box::pin(std::future::ready(Ok(candidates)))
    }
}

/// Where a stage runs among the built-in ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Just before this one.
    Before(Builtin),
    /// Just after this one.
    After(Builtin),
}

/// An element that a stage proposes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    /// The element.
    pub node: NodeId,
    /// How sure the stage is, above 0 and at most 1.
    pub confidence: f32,
}

/// Why a stage gave no answer. It is reported and skipped.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StageError {
    /// It failed, for the reason given.
    #[error("{0}")]
    Failed(String),
    /// It proposed a node that the page does not have.
    #[error("it proposed node {}, which the page does not have", .0.0)]
    UnknownNode(NodeId),
    /// It gave a confidence outside 0 to 1.
    #[error("it gave a confidence of {0}, which is not between 0 and 1")]
    BadConfidence(f32),
}

/// What a stage is asked.
pub struct Request<'a> {
    pub(super) page: &'a Arc<Page>,
    pub(super) evaluator: &'a Arc<dyn Evaluator>,
    pub(super) target: &'a Target,
    pub(super) purpose: Purpose,
    pub(super) scope: Option<Span>,
}

impl<'a> Request<'a> {
    /// A request for `target` on `page`.
    pub fn new(page: &'a Arc<Page>, evaluator: &'a Arc<dyn Evaluator>, target: &'a Target, purpose: Purpose) -> Self {
        Self { page, evaluator, target, purpose, scope: None }
    }

    /// The same request, preferring what lies in `scope`.
    pub fn within(self, scope: Option<Span>) -> Self {
        Self { scope, ..self }
    }

    /// The page.
    pub fn page(&self) -> &'a Arc<Page> {
        self.page
    }

    /// The door to the live page.
    pub fn evaluator(&self) -> &'a Arc<dyn Evaluator> {
        self.evaluator
    }

    /// What the element is wanted for: `click`, `fill` and so on.
    pub fn verb(&self) -> &'static str {
        self.purpose.verb()
    }

    /// The whole target, with its values filled in.
    pub fn text(&self) -> String {
        self.target.text()
    }

    /// The target without its qualifiers: `Delete` of `the Delete button in the Grace row`.
    pub fn label(&self) -> String {
        self.reading().label
    }

    /// The qualifiers, each as a kind and its text: `role`, `ordinal`, `place`, `in`, `near`, `above` and so on.
    pub fn qualifiers(&self) -> Vec<(&'static str, String)> {
        let Description { kind, ordinal, place, links, .. } = self.reading();
        let own = [
            kind.map(|kind| ("role", kind.as_str().into())),
            ordinal.map(|number| ("ordinal", number.to_string())),
            place.map(|place| ("place", place.describe())),
        ];
        own.into_iter().flatten().chain(links.iter().map(|link| (link.relation.as_str(), link.anchor.text()))).collect()
    }

    /// The reading with the shortest label.
    pub(super) fn reading(&self) -> Description {
        let readings =
            self.target.descriptions().into_iter().filter(|it| it.basis == Basis::Literal && !it.needs_whole_label);
        readings.min_by_key(|it| (it.label.is_empty() && it.links.is_empty(), it.label.len())).unwrap_or_default()
    }
}
