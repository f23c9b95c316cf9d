//! Text in which what is struck through stands between `~~` and `~~`, as in Markdown.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::{pattern, squash};

/// The mark on either side of struck text.
pub const STRIKE: &str = "~~";

static STRUCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"~~(\S(?:.*?\S)??)~~"));

/// What holds now: `text` without its struck parts. If they are all that it says, it stays as it is, marks included.
pub fn in_force(text: &str) -> Cow<'_, str> {
    match STRUCK.replace_all(text, "") {
        Cow::Owned(rest) if rest.contains(char::is_alphanumeric) => squash(&rest).into(),
        _ => text.into(),
    }
}

/// `text` without the marks around its struck parts.
pub fn unmarked(text: &str) -> Cow<'_, str> {
    STRUCK.replace_all(text, "$1")
}

/// The parts of `text` that are not struck.
pub fn unstruck_parts(text: &str) -> impl Iterator<Item = &str> {
    STRUCK.split(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_struck_is_not_in_force_unless_nothing_replaces_it() {
        assert_eq!(in_force("~~$140~~ $95"), "$95");
        assert_eq!(in_force("within ~~3~~ ~~30~~ 14 days"), "within 14 days");
        assert_eq!(in_force("1~~2~~50"), "150");
        assert_eq!(in_force("~~Buy milk~~"), "~~Buy milk~~");
        assert_eq!(in_force("a ~~ b ~~ c"), "a ~~ b ~~ c");
        assert_eq!(unmarked("~~Buy milk~~ today"), "Buy milk today");
    }
}
