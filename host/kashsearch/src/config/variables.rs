//! Settings and secrets that come from the environment.
//!
//! A client's configuration may say `${NAME}`. Some clients pass that text on as it stands when they lack the
//! variable, so such a value counts as missing.

use std::env;

pub(crate) const SECRET_PREFIX: &str = "KASHSEARCH_SECRET_";
/// An address that is written as `env:NAME` is the value of that variable.
pub(crate) const FROM_VARIABLE: &str = "env:";

/// Whether `value` is a reference to a variable that nobody replaced, such as `${TOKEN}` or `${env:TOKEN}`.
pub(crate) fn is_unexpanded(value: &str) -> bool {
    let name = value.trim().strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    name.is_some_and(|name| is_name(name.split_once(':').map_or(name, |(_, name)| name)))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
}

/// The name and value of each `KASHSEARCH_SECRET_NAME`.
pub(crate) fn secrets() -> impl Iterator<Item = (String, String)> {
    env::vars_os().filter_map(|(variable, value)| {
        Some((variable.to_str()?.strip_prefix(SECRET_PREFIX)?.to_owned(), value.into_string().ok()?))
    })
}

/// The address that `text` gives, itself or as `env:NAME`. The error quotes no address, which may hold a password.
pub(super) fn address(text: &str) -> Result<String, String> {
    let advice = "set it for the program that starts KashSearch";
    match text.strip_prefix(FROM_VARIABLE).filter(|name| is_name(name)) {
        Some(name) => env::var(name)
            .ok()
            .filter(|value| !value.trim().is_empty() && !is_unexpanded(value))
            .ok_or_else(|| format!("the variable {name} did not arrive; {advice}")),
        None if is_unexpanded(text) => Err(format!("{text} was not replaced by its variable; {advice}")),
        None => Ok(text.into()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_whole_reference_is_unexpanded() {
        assert!(["${APP_PASSWORD}", "${env:TOKEN}", "${input:api-key}"].into_iter().all(super::is_unexpanded));
        assert!(!["$ecret", "a${b}", "${7x!}", "${}"].into_iter().any(super::is_unexpanded));
    }
}
