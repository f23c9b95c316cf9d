//! The requests that pages make: which to watch, block or answer, and what is told of them.
//!
//! Invariant: no header is kept, so none can be shown.

use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use kashsearch_text::escape::{defang, escape, quote};
use kashsearch_text::{clip, count, list, pattern, squash, tokens};
use regex::{Regex, RegexBuilder};
use serde_json::Value;

use crate::data::{BUDGET, record};

/// The most rules at one time.
const MAX_RULES: usize = 100;
/// The most bytes in a mock's body.
const MAX_MOCK: usize = 1 << 20;
/// How many characters the bodies of a listing share, and the fewest that each gets.
const LISTED_CHARACTERS: usize = 6000;
const MIN_LISTED_BODY: usize = 300;

/// The value of a password or a token in JSON, a form, an address or XML, after the text that is kept; or a JWT.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    let password = r"passw(?:or)?d|passphrase|passcode|pwd|secret|(?:\b|_)(?:pass|pw|pin|otp)\b";
    let key = r"(?:api|access|private|subscription)[_.-]?key";
    let token = r"(?:access|refresh|\bid|auth|bearer|session|api|private|security|user|reset)[_.-]?token";
    // These are the start of other names too, such as `token_type`.
    let whole = format!(r"\b(?:token|jwt|authorization|credentials?|session_?id|x-amz-signature)|{key}|{token}");
    let name = format!(r"(?:(?:{password})[\w%\[\].-]*|(?:{whole})(?:\]|%5D)?)");
    let forms = [
        format!(r#"({name}"\s*:\s*")(?:[^"\\]|\\.)*"#),
        format!(r#"({name}\\"\s*:\s*\\")[^"\\]*"#),
        format!(r#"({name}"\s*:\s*)\d{{4,}}"#),
        format!(r#"({name}"\r\n\r\n)[^\r]*"#),
        format!(r#"({name}=)[^&#\s"]*"#),
        format!(r"(<[\w:]*{name}>)[^<]*"),
        r"\b(?-i:eyJ)[\w-]+\.[\w-]+\.[\w-]*".into(),
    ];
    pattern(&format!("(?i){}", forms.join("|")))
});

/// Addresses, by a part of them or by a glob.
#[derive(Debug, Clone)]
pub struct Pattern {
    source: String,
    regex: Regex,
}

/// What is done with the requests that a [`Pattern`] matches.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Treatment {
    /// They are reported.
    Monitor,
    /// They fail, and never reach the server.
    Block,
    /// They get this answer, and never reach the server.
    Mock {
        /// Its HTTP status.
        status: u16,
        /// Its body.
        body: String,
    },
}

/// Why a rule is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The pattern is blank or too long.
    #[error("{0}: a part of an address, or a glob such as /api/*")]
    Pattern(#[from] kashsearch_text::input::BadLength),
    /// No response can have the status.
    #[error("{0} is no status that a mock can have; use 200 to 599")]
    Status(u16),
    /// The body is past the limit.
    #[error("a mock's body holds at most 1 MiB")]
    BodyTooLong,
    /// There are too many rules.
    #[error("at most {MAX_RULES} patterns are intercepted at a time; stop one, or all with the pattern *")]
    TooMany,
    /// There is nothing to stop.
    #[error("{pattern} is not intercepted; {}", if active.is_empty() { "nothing is".into() } else { format!("these are: {active}") })]
    NotActive {
        /// The pattern.
        pattern: String,
        /// The patterns that are.
        active: String,
    },
}

impl std::str::FromStr for Pattern {
    type Err = RuleError;

    /// A glob may begin anywhere in an address. It must reach the end of the path or of the query, so that `*.js`
    /// leaves `a.json` alone.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let source = kashsearch_text::input::checked(text, "pattern")?;
        let parts: Vec<_> = source.split('*').map(regex::escape).collect();
        let end = if parts.len() > 1 { r"(?:\?|$)" } else { "" };
        let regex = RegexBuilder::new(&format!("{}{end}", parts.join(".*"))).case_insensitive(true).build();
        Ok(Self { regex: regex.map_err(|_| kashsearch_text::input::BadLength("pattern"))?, source })
    }
}

impl Pattern {
    /// As it was written.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it matches `url`, as it is sent or as a person would write it.
    pub fn matches(&self, url: &str) -> bool {
        self.regex.is_match(url) || self.regex.is_match(&percent_encoding::percent_decode_str(url).decode_utf8_lossy())
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&quote(&self.source, 80))
    }
}

/// The rules in force, the oldest first.
#[derive(Debug, Clone, Default)]
pub struct Rules(Vec<(Pattern, Treatment)>);

impl Rules {
    /// The one rule that answers with a saved page, however long, whatever matches `pattern`.
    pub fn serving(pattern: Pattern, page: String) -> Self {
        Self(vec![(pattern, Treatment::Mock { status: 200, body: page })])
    }

    /// Adds a rule in place of any other for its pattern. Asking to monitor leaves a block or a mock as it is.
    ///
    /// Gives the treatment that the pattern now has.
    pub fn set(&mut self, pattern: &Pattern, treatment: Treatment) -> Result<Treatment, RuleError> {
        let known = self.0.iter().position(|(other, _)| other.source == pattern.source);
        match (&treatment, known) {
            (Treatment::Monitor, Some(index)) => return Ok(self.0[index].1.clone()),
            (Treatment::Mock { status, .. }, _) if !(200..600).contains(status) => {
                return Err(RuleError::Status(*status));
            }
            (Treatment::Mock { body, .. }, _) if body.len() > MAX_MOCK => return Err(RuleError::BodyTooLong),
            (_, None) if self.0.len() >= MAX_RULES => return Err(RuleError::TooMany),
            _ => {}
        }
        self.0.retain(|(other, _)| other.source != pattern.source);
        self.0.push((pattern.clone(), treatment.clone()));
        Ok(treatment)
    }

    /// Ends the rule for `pattern`, or with `*` every rule.
    pub fn stop(&mut self, pattern: &Pattern) -> Result<(), RuleError> {
        let stopped = self.0.extract_if(.., |(other, _)| pattern.source == "*" || other.source == pattern.source);
        if stopped.count() > 0 || pattern.source == "*" {
            return Ok(());
        }
        let active = list(self.0.iter().map(|(other, _)| other.to_string()), 8, "other");
        Err(RuleError::NotActive { pattern: pattern.to_string(), active })
    }

    /// What is done with a request for `url`: the newest block or mock that matches, or else monitoring.
    pub fn treatment_of(&self, url: &str) -> Option<&Treatment> {
        let matching = self.0.iter().filter(|(pattern, _)| pattern.matches(url)).map(|(_, treatment)| treatment);
        matching.max_by_key(|treatment| **treatment != Treatment::Monitor)
    }

    /// Whether there is no rule.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any rule keeps requests from their server.
    pub fn interferes(&self) -> bool {
        self.interfering().next().is_some()
    }

    /// The blocks and mocks, the oldest first.
    pub fn interfering(&self) -> impl Iterator<Item = &(Pattern, Treatment)> {
        self.0.iter().filter(|(_, treatment)| *treatment != Treatment::Monitor)
    }
}

/// A request, and what came of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Exchange {
    /// Its method.
    pub method: String,
    /// Its address.
    pub url: String,
    /// The HTTP status of its answer, once there is one.
    pub status: Option<u16>,
    /// Why it got no answer, or only a part of one.
    pub failure: Option<String>,
    /// Whether a rule answered it.
    pub is_mocked: bool,
    /// The body that it sent.
    pub sent: Option<Body>,
    /// The body of its answer, once that has been asked for.
    pub received: Option<Body>,
}

/// The start of a body, with passwords masked.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Body {
    start: String,
    characters: usize,
}

impl Body {
    /// How many characters of a body are kept.
    pub const MAX: usize = 64 << 10;

    /// What is kept of `text`.
    pub fn of(text: &str) -> Self {
        let start = mask_credentials(&text[..text.char_indices().nth(Self::MAX).map_or(text.len(), |(at, _)| at)]);
        let is_cut = text.chars().nth(Self::MAX).is_some();
        Self { characters: if is_cut { text } else { &start }.chars().count(), start }
    }

    /// What is kept of `bytes` in the encoding that `charset` labels, or else in UTF-8.
    pub fn decode(bytes: &[u8], charset: &str) -> Self {
        let (text, _, is_malformed) = Encoding::for_label(charset.as_bytes()).unwrap_or(UTF_8).decode(bytes);
        if text.contains('\0') || (is_malformed && charset.is_empty()) {
            return Self::omitted(&format!(
                "{} of binary data or of an undeclared encoding",
                count(bytes.len(), "byte")
            ));
        }
        Self::of(&text)
    }

    /// A body that is not shown, with what there is to say of it instead.
    pub fn omitted(description: &str) -> Self {
        Self::of(&format!("(not shown: {description})"))
    }

    fn up_to(&self, limit: usize) -> String {
        match clip(&self.start, limit) {
            start if self.characters > limit => format!("{start} (of {})", count(self.characters, "character")),
            whole => whole.into_owned(),
        }
    }
}

impl Exchange {
    /// Its status, or why it has none.
    pub fn outcome(&self) -> String {
        match (self.status, &self.failure) {
            (Some(status), _) if self.is_mocked => format!("{status} mocked"),
            (Some(status), Some(failure)) => format!("{status}, cut off: {failure}"),
            (Some(status), None) => status.to_string(),
            (None, failure) => failure.clone().unwrap_or("pending".into()),
        }
    }

    /// A record of it, with each body cut to `limit` characters.
    pub fn record(&self, limit: usize) -> Value {
        let body = |body: &Option<Body>| body.as_ref().map(|body| body.up_to(limit)).into();
        record([
            ("method", self.method.as_str().into()),
            ("url", clip(&self.url, limit).into()),
            (
                "status",
                self.status.filter(|_| self.failure.is_none()).map_or_else(|| self.outcome().into(), Value::from),
            ),
            ("mocked", self.is_mocked.into()),
            ("sent", body(&self.sent)),
            ("body", body(&self.received)),
        ])
    }
}

/// `exchanges` with their bodies, as many as fit a reply. Those to the site of `page_url` go without its origin.
pub fn listing(exchanges: &[Exchange], page_url: &str) -> String {
    let limit = (LISTED_CHARACTERS / exchanges.len().max(1)).max(MIN_LISTED_BODY);
    let origin = url::Url::parse(page_url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    let mut left = BUDGET;
    let entries = exchanges.iter().map_while(|exchange| {
        let path = exchange.url.strip_prefix(&origin).filter(|path| path.starts_with('/'));
        let address = escape(&clip(path.unwrap_or(&exchange.url), 300));
        let mut entry = format!("{} {address} {}", escape(&clip(&exchange.method, 20)), exchange.outcome());
        for (name, body) in [("sent", &exchange.sent), ("body", &exchange.received)] {
            if let Some(body) = body.as_ref().filter(|body| body.characters > 0) {
                let fitting = tokens::truncate(&body.start, BUDGET * 2 / 5).chars().count();
                entry += &format!("\n  {name}: {}", defang(&squash(&body.up_to(limit.min(fitting)))));
            }
        }
        left = left.checked_sub(tokens::count(&entry) + 1)?;
        Some(entry)
    });
    let mut entries: Vec<_> = entries.collect();
    if entries.len() < exchanges.len() {
        entries.push(format!("[more: {}]", count(exchanges.len() - entries.len(), "earlier request")));
    }
    entries.join("\n")
}

/// `text` with `***` for the value of each parameter that is named like a password, a key or a token.
pub fn mask_credentials(text: &str) -> String {
    CREDENTIAL.replace_all(text, "$1$2$3$4$5$6***").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern {
        text.parse().unwrap()
    }

    #[test]
    fn a_pattern_is_a_part_or_a_glob() {
        let matches = |text, path| pattern(text).matches(&format!("https://a.test{path}"));
        assert!(matches("/API/*", "/api/users?page=1") && matches("users?page", "/api/users?page=1"));
        assert!(matches("*.js", "/app.js?v=2") && matches("/café", "/caf%C3%A9") && matches("*", "/"));
        assert!(!matches("*.js", "/data.json") && !matches("a.c", "/abc") && !matches("/api/*/edit", "/api/1/edits"));
    }

    #[test]
    fn the_newest_block_or_mock_decides() {
        let (mut rules, mock) = (Rules::default(), Treatment::Mock { status: 200, body: "[]".into() });
        rules.set(&pattern("/api"), Treatment::Block).unwrap();
        rules.set(&pattern("/api/users"), mock.clone()).unwrap();
        rules.set(&pattern("*"), Treatment::Monitor).unwrap();
        assert_eq!(rules.set(&pattern("/api"), Treatment::Monitor), Ok(Treatment::Block));
        assert_eq!(rules.treatment_of("https://a.test/api/users"), Some(&mock));
        rules.stop(&pattern("/api/users")).unwrap();
        assert_eq!(rules.treatment_of("https://a.test/api/users"), Some(&Treatment::Block));
        assert_eq!(
            rules.stop(&pattern("/x")).unwrap_err().to_string(),
            r#""/x" is not intercepted; these are: "/api" | "*""#
        );
        rules.stop(&pattern("*")).unwrap();
        assert_eq!(rules.treatment_of("https://a.test/api"), None);
    }

    #[test]
    fn passwords_are_masked_in_every_encoding() {
        assert_eq!(
            mask_credentials("user%5Bpassword%5D=a+b&passengers=2&pw=c"),
            "user%5Bpassword%5D=***&passengers=2&pw=***"
        );
        assert_eq!(
            mask_credentials(r#"{"newPassword": "a\"b","name":"Ada"}"#),
            r#"{"newPassword": "***","name":"Ada"}"#
        );
        assert_eq!(mask_credentials("name=\"pass\"\r\n\r\na b\r\n--"), "name=\"pass\"\r\n\r\n***\r\n--");
    }

    #[test]
    fn tokens_and_keys_are_masked_and_the_facts_about_them_are_not() {
        assert_eq!(
            mask_credentials("/a?api_key=k&page_token=2#access_token=t"),
            "/a?api_key=***&page_token=2#access_token=***"
        );
        assert_eq!(
            mask_credentials(r#"{"refreshToken":"r","token_type":"bearer","pin":4711,"data":"{\"token\":\"t\"}"}"#),
            r#"{"refreshToken":"***","token_type":"bearer","pin":***,"data":"{\"token\":\"***\"}"}"#
        );
        assert_eq!(
            mask_credentials("<a:Password>p</a:Password> eyJhbGci.eyJzdWIi.c2ln"),
            "<a:Password>***</a:Password> ***"
        );
    }

    #[test]
    fn a_listing_stays_within_a_reply_and_counts_the_rest() {
        let body = Some(Body::of(&"語[".repeat(9000)));
        let exchange =
            Exchange { url: "https://a.test/api".into(), sent: body.clone(), received: body, ..Exchange::default() };
        for number in [1, 300] {
            let listed = listing(&vec![exchange.clone(); number], "https://a.test/");
            assert!(tokens::fits(&listed, BUDGET + 10) && listed.starts_with(" /api pending\n  sent: 語["));
            assert_eq!(listed.ends_with("earlier requests]"), number > 1);
        }
    }

    #[test]
    fn a_body_is_decoded_by_any_label_of_its_charset_or_said_to_be_left_out() {
        let shown = |bytes, charset| Body::decode(bytes, charset).up_to(100);
        assert_eq!(
            [shown(b"\xc4\xe0", "CP1251"), shown(b"\xe4\xc1", "koi8-r"), shown(b"\x14\x040\x04", "utf-16")],
            ["Да"; 3]
        );
        assert_eq!(
            [shown(b"caf\xe9", "latin1"), shown(b"caf\xc3\xa9", ""), shown(b"caf\xc3\xa9", "what")],
            ["café"; 3]
        );
        assert_eq!([shown(b"\x93\xfa", "Shift_JIS"), shown(b"\xff\xfe\xe5\x65", "")], ["日"; 2]);
        assert_eq!(shown(b"caf\xe9", ""), "(not shown: 4 bytes of binary data or of an undeclared encoding)");
    }

    #[test]
    fn a_body_that_is_cut_says_how_long_it_was() {
        assert_eq!(Body::of(&"é".repeat(100_000)).up_to(4), "ééé… (of 100,000 characters)");
    }
}
