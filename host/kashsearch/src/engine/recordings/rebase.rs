//! Moves a flow to another host.

use std::sync::LazyLock;

use kashsearch_recording::{Recording, Step};
use kashsearch_text::pattern;
use regex::Regex;
use url::Position;

use crate::{Error, Result, address};

/// A scheme, a login, a host and the rest. It is cut as text, since parsing would escape the braces of `{{name}}`.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?is)^\s*(https?://)?([^/?#@]*@)?([^/?#{]+)([/?#].*)?$"));

/// An address on the web as a step writes it.
struct Written<'a> {
    origin: String,
    login: &'a str,
    rest: &'a str,
}

impl<'a> Written<'a> {
    /// None if it is relative, is not on the web, or has a parameter for its host.
    fn parse(text: &'a str) -> Option<Self> {
        let parts = ADDRESS.captures(text)?;
        let [scheme, login, host, rest] = [1, 2, 3, 4].map(|group| parts.get(group).map_or("", |part| part.as_str()));
        let url =
            address::parse(&format!("{scheme}{host}"), None).ok().filter(|url| url.scheme().starts_with("http"))?;
        Some(Self { origin: url.origin().ascii_serialization(), login, rest })
    }

    fn at(&self, base: &str) -> String {
        base.replacen("://", &format!("://{}", self.login), 1) + self.rest
    }
}

/// Gives each address of `recording` the scheme that it is opened with.
pub(super) fn complete_addresses(recording: &mut Recording) {
    for step in &mut recording.steps {
        step.rewrite_address(|text| Written::parse(text).map_or_else(|| text.into(), |it| it.at(&it.origin)));
    }
}

/// Puts `base_url` in place of the origin that `recording` opens first. Other origins, such as that of a login, stay.
pub(super) fn rebase(recording: &mut Recording, base_url: &str) -> Result<()> {
    let refusal = |reason: &str| Error::Setting { flag: "--base-url", reason: reason.into() };
    let url = address::parse(base_url, None)?;
    if !url.scheme().starts_with("http") || !url[Position::AfterPath..].is_empty() || url.authority().contains('@') {
        return Err(refusal("give an origin and at most a path, such as https://staging.example.com"));
    }
    let base = url.as_str().trim_end_matches('/');
    let first = recording.steps.iter().filter_map(Step::address).find(|text| !text.starts_with("about:"));
    let home = first.and_then(Written::parse).map(|first| first.origin);
    // To go on would be to test the recorded host, which the user has just said is the wrong one.
    if home.is_none() && !first.is_some_and(|first| first.starts_with('/')) {
        return Err(refusal("the flow opens no fixed host to replace; if its host is a parameter, pass --value"));
    }
    for step in &mut recording.steps {
        step.rewrite_address(|text| match Written::parse(text) {
            Some(written) if Some(&written.origin) == home.as_ref() => written.at(base),
            None if home.is_none() && text.starts_with('/') => format!("{base}{text}"),
            _ => text.into(),
        });
        home.iter().for_each(|home| step.replace_in_checks(home, base));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;

    fn rebased(urls: &[&str], base: &str) -> String {
        let mut steps = Vec::from_iter(urls.iter().map(|url| json!({ "do": "navigate", "url": url })));
        steps.push(json!({ "do": "assert", "condition": "url is https://shop.test/cart" }));
        let mut recording = Recording::parse(json!({ "version": 1, "steps": steps }).to_string().as_bytes()).unwrap();
        let steps =
            rebase(&mut recording, base).map(|()| recording.steps.iter().map(|step| format!("{step}\n")).collect());
        steps.unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn only_the_first_origin_moves() {
        let urls = ["Shop.test", "https://a:{{pw}}@shop.test:443/o/{{id}}?x", "https://shop.test.evil.test/", "/cart"];
        expect![[r#"
            navigate "http://localhost:3000"
            navigate "http://a:{{pw}}@localhost:3000/o/{{id}}?x"
            navigate "https://shop.test.evil.test/"
            navigate "/cart"
            assert "url is http://localhost:3000/cart"
        "#]]
        .assert_eq(&rebased(&urls, "localhost:3000/"));
        expect![[r#"
            navigate "https://qa.test/app/cart"
            assert "url is https://shop.test/cart"
        "#]]
        .assert_eq(&rebased(&["/cart"], "https://qa.test/app"));
        expect![
            "cannot use --base-url: the flow opens no fixed host to replace; if its host is a parameter, pass --value"
        ]
        .assert_eq(&rebased(&["{{base}}/cart"], "qa.test"));
    }
}
