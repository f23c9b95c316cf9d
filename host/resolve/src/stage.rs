//! What a resolver stage is, be it built in, native or a plugin.

use std::sync::Arc;

use kashsearch_language::action::Purpose;
use kashsearch_language::target::{Selector, Target};
use kashsearch_page::evaluator::{BoxFuture, Evaluator};
use kashsearch_page::{NodeId, Page, Span};

use crate::focus::{Focus, LastStep};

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
    /// A synonym, or a label without its count, its shortcut or its later words.
    Semantic,
    /// The one element of a role at a place or under a caption.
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
    /// How sure the stage is, from 0 to 1. A candidate under 0.6 is only suggested, and one that leads by 0.1 beats the rest.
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
    pub(crate) page: &'a Arc<Page>,
    pub(crate) evaluator: &'a Arc<dyn Evaluator>,
    pub(crate) target: &'a Target,
    pub(crate) purpose: Purpose,
    pub(crate) focus: Focus<'a>,
}

impl<'a> Request<'a> {
    /// A request for `target` on `page`.
    pub fn new(page: &'a Arc<Page>, evaluator: &'a Arc<dyn Evaluator>, target: &'a Target, purpose: Purpose) -> Self {
        Self { page, evaluator, target, purpose, focus: Focus::default() }
    }

    /// The same request, preferring what lies in `scope`.
    pub fn within(self, scope: Option<Span>) -> Self {
        Self { focus: Focus { scope, ..self.focus }, ..self }
    }

    /// The same request, preferring the menu that `last_step` opened and the form that it filled.
    pub fn after(self, last_step: Option<&'a LastStep>) -> Self {
        Self { focus: Focus { last_step, ..self.focus }, ..self }
    }

    /// The page.
    pub fn page(&self) -> &'a Arc<Page> {
        self.page
    }

    /// Read-only JavaScript on the live page.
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
        self.target.barest().label
    }

    /// The qualifiers, each as a kind and its text: `role`, `ordinal`, `place`, `in`, `near`, `above` and so on.
    pub fn qualifiers(&self) -> Vec<(&'static str, String)> {
        let Selector { kind, ordinal, place, relations, .. } = self.target.barest();
        let own = [
            kind.map(|kind| ("role", kind.noun().into())),
            ordinal.map(|number| ("ordinal", number.to_string())),
            place.map(|place| ("place", place.to_string())),
        ];
        own.into_iter()
            .flatten()
            .chain(relations.iter().map(|(relation, anchor)| (relation.as_str(), anchor.text())))
            .collect()
    }
}
