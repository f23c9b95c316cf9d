//! Finds an element by the id that its developers gave it for tests: `click checkout-submit`.
//!
//! Such ids are also plain words on wrappers (`data-testid="login"` on a whole form). So a target that could be what a
//! person reads on the page only ever finds a visible control, and leaves everything else to the later stages.

use kashsearch_sdk::{Candidate, Lookup, Node, Page, Result, Stage, register};

const ATTRIBUTES: [&str; 8] = [
    "data-testid",
    "data-test-id",
    "data-test",
    "data-cy",
    "data-qa",
    "data-e2e",
    "data-automation-id",
    "data-automationid",
];

/// The confidence in an id that is the target spelled another way: `save_draft` for `save-draft`.
const RESPELLED: f64 = 0.9;
/// The confidence in an id that has the words of a label, which is too low to act on. `Close` is not the label of a
/// button that reads "Close account", whatever its id.
const SAME_WORDS: f64 = 0.5;

struct TestIds;

impl Stage for TestIds {
    fn resolve(page: &Page, request: &Lookup) -> Result<Vec<Candidate>> {
        let target = request.target.as_str();
        let wanted = words(target);
        let Some(longest) = wanted.iter().max_by_key(|word| word.len()) else { return Ok(Vec::new()) };
        let is_identifier = wanted.len() > 1 && !target.contains(' ');

        // The host narrows the field; a word is letters and digits alone, so it needs no escaping.
        let selectors = ATTRIBUTES.map(|attribute| format!("[{attribute}*='{longest}' i]"));
        let (mut verbatim, mut respelled) = (Vec::new(), Vec::new());
        for node in page.root().select(&selectors.join(","))? {
            let ids = || ATTRIBUTES.iter().filter_map(|attribute| node.attribute(attribute));
            if ids().any(|id| id == target) && (is_identifier || is_visible_control(node)) {
                verbatim.push(Candidate::new(node, 1.0));
            } else if ids().any(|id| words(id) == wanted) && is_visible_control(node) {
                respelled.push(Candidate::new(node, if is_identifier { RESPELLED } else { SAME_WORDS }));
            }
        }
        Ok(if verbatim.is_empty() { respelled } else { verbatim })
    }
}

register!(Stage for TestIds);

fn is_visible_control(node: Node<'_>) -> bool {
    node.is_visible() && node.control() == Some(node)
}

/// The words of `save-draft`, `save_draft`, `saveDraft` or `Save draft`, in lower case.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in text.chars() {
        let runs_on = previous.is_alphanumeric() && !(previous.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(word) if runs_on => word.push(c.to_ascii_lowercase()),
            _ => words.push(c.to_ascii_lowercase().into()),
        }
        previous = c;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn every_spelling_gives_the_same_words() {
        for spelling in ["save-draft-2", "save_draft.2", "saveDraft-2", "Save draft 2", "SAVE__DRAFT:2"] {
            assert_eq!(words(spelling), ["save", "draft", "2"], "{spelling}");
        }
        assert!(words("--").is_empty());
    }
}
