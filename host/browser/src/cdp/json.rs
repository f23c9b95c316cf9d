//! Reads Chrome's JSON, which may hold half a surrogate pair where a page's text does.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;

/// An escaped backslash, a whole pair, or, in the group, half of one.
#[expect(clippy::unwrap_used, reason = "the pattern is a constant, which the tests compile")]
static SURROGATES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)\\\\|\\ud[89ab]\w{2}\\ud[c-f]\w{2}|(\\ud[89a-f]\w{2})").unwrap());

/// The value of `json`, with U+FFFD in place of each lone surrogate.
pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|_| {
        let mend = |found: &Captures<'_>| found.get(1).map_or(&found[0], |_| r"\ufffd").to_owned();
        serde_json::from_str(&SURROGATES.replace_all(json, mend))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_replaced() {
        let text: String = super::parse(r#""\ud83c \ud83d\ude42 \\ud83c \uDE42""#).unwrap();
        assert_eq!(text, "\u{fffd} 🙂 \\ud83c \u{fffd}");
    }
}
