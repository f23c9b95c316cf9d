//! Notes where a step takes something that says otherwise than the step did, such as a synonym.
//!
//! An agent reads that in the reply. A replay has no reader, so it counts it as healing, which it may be forbidden.

use std::sync::Arc;

use kashsearch_language::target::Target;
use kashsearch_page::Page;
use kashsearch_page::dom::Key;
use kashsearch_resolve::label::{Folded, is_abridged};
use kashsearch_resolve::{Builtin, Resolved};
use kashsearch_text::escape::quote;

use super::Attempt;
use super::perform::MAX_SHOWN;
use crate::{RecordingError, Result};

/// What a step took in place of what it said.
pub(in crate::engine) enum Substitute {
    /// The element `key` of `page`, for the target at `place` among the step's.
    Target {
        place: usize,
        page: Arc<Page>,
        key: Key,
    },
    Option {
        wanted: String,
        name: String,
    },
}

/// Whether `found` has other words than `target`, beyond a count, a shortcut or the like.
pub(in crate::engine) fn is_reworded(found: &Resolved<'_>, target: &Target) -> bool {
    matches!(Builtin::named(&found.stage), Some(Builtin::Semantic | Builtin::Fuzzy))
        && !target.selectors().iter().any(|selector| says(found, &selector.label))
}

/// The same for an option, which may also have been found by its position.
pub(super) fn is_other_option(found: &Resolved<'_>, wanted: &str) -> bool {
    !found.is_exact() && !says(found, wanted)
}

fn says(found: &Resolved<'_>, words: &str) -> bool {
    is_abridged(&Folded::new(words), found.node, found.node.name())
}

impl Attempt<'_> {
    /// Lets the step go on with the option called `name`, unless it is strict.
    pub(super) fn admit_option(&mut self, wanted: &str, name: &str) -> Result<()> {
        let wanted = self.session.secrets.redact(wanted).into_owned();
        let [was, now] = [&wanted, name].map(|text| quote(text, MAX_SHOWN));
        self.admit(was, now, Substitute::Option { wanted, name: name.into() })
    }

    /// Lets the step go on with `substitute`, unless it is strict.
    pub(super) fn admit(&mut self, was: String, now: String, substitute: Substitute) -> Result<()> {
        if self.is_strict {
            return Err(RecordingError::Changed { was, now }.into());
        }
        self.substitutes.push(substitute);
        Ok(())
    }
}
