//! The locale of a launched browser.
//!
//! On Linux, Chrome converts file names by the C library's locale, and silently drops those that are not ASCII unless
//! that is a UTF-8 one. MCP clients often pass no `LANG`, and containers often lack the locale that it names.

use std::ffi::OsString;

/// The variables that Chrome takes its language from, in its order of preference.
const LANGUAGE_VARIABLES: [&str; 4] = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"];

/// The variables that give a browser UTF-8 file names, and leave it the language that `inherited` asks for.
pub(super) fn variables(inherited: impl Fn(&'static str) -> Option<OsString>) -> Vec<(&'static str, OsString)> {
    let language = LANGUAGE_VARIABLES.into_iter().filter_map(inherited).find(|value| !value.is_empty());
    language.map(|language| ("LANGUAGE", language)).into_iter().chain([("LC_ALL", "C.UTF-8".into())]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_language_outlives_the_change_of_locale() {
        assert_eq!(variables(|_| None), [("LC_ALL", "C.UTF-8".into())]);
        let german = variables(|name| Some(if name == "LANG" { "de_DE.UTF-8" } else { "" }.into()));
        assert_eq!(german, [("LANGUAGE", "de_DE.UTF-8".into()), ("LC_ALL", "C.UTF-8".into())]);
    }
}
