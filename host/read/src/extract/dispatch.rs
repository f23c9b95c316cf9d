//! Chooses the extractor that the caller's words ask for.

use std::sync::Arc;

use kashsearch_text::{clip, fold, same_noun};

use super::{ExtractError, Extractor, Origin};

/// Words that lead from a kind to the region that it is to be read in.
const REGION_WORDS: [&str; 6] = ["of", "in", "from", "under", "within", "inside"];

/// An extractor, and where the caller wants it to read.
#[derive(Clone)]
pub struct Choice<'a> {
    /// The extractor.
    pub extractor: Arc<dyn Extractor>,
    /// What follows `text of` or `links in`. Only a built-in kind has one; a plugin reads `what` for itself.
    pub region: Option<&'a str>,
}

/// The one of `extractors` that `what` calls for.
///
/// The user's come first, then the keyword nearest the end, then the longer keyword, then the earlier extractor.
pub fn choose<'a>(extractors: &[Arc<dyn Extractor>], what: &'a str) -> Result<Choice<'a>, ExtractError> {
    let what = what.trim();
    let found = match forced(what) {
        Some((is_built_in, name)) => {
            let name = name.split_whitespace().next().unwrap_or_default();
            let is_named = |extractor: &&Arc<dyn Extractor>| {
                let is_alias = is_built_in && same_noun(&fold(name), extractor.name());
                is_alias || extractor.name().eq_ignore_ascii_case(name)
            };
            let of_origin = extractors.iter().filter(|it| (it.origin() == Origin::BuiltIn) == is_built_in);
            of_origin.filter(is_named).min_by_key(|extractor| extractor.origin() != Origin::User)
        }
        // The name of a region is no keyword: `text of Price list` asks for text.
        None => match split_region(what) {
            Some((kind, _)) if fold(kind).split(' ').next_back() == Some("text") => by_keyword(extractors, kind),
            _ => by_keyword(extractors, what),
        },
    };
    let extractor = found.ok_or_else(|| unknown(extractors, what))?;
    let names_kind = |kind: &str| extractor.origin() == Origin::BuiltIn && rank(&**extractor, kind).is_some();
    let region = split_region(what).filter(|(kind, _)| names_kind(kind)).map(|(_, region)| region);
    Ok(Choice { extractor: Arc::clone(extractor), region })
}

/// Whether `what` forces a built-in kind or a plugin, and what follows the colon.
fn forced(what: &str) -> Option<(bool, &str)> {
    let (prefix, name) = what.split_once(':')?;
    match fold(prefix).as_str() {
        "builtin" | "built in" => Some((true, name)),
        "plugin" => Some((false, name)),
        _ => None,
    }
}

fn split_region(what: &str) -> Option<(&str, &str)> {
    what.match_indices(' ').find_map(|(at, _)| {
        let (word, region) = what[at + 1..].split_once(' ')?;
        REGION_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)).then(|| (&what[..at], region.trim()))
    })
}

fn by_keyword<'a>(extractors: &'a [Arc<dyn Extractor>], what: &str) -> Option<&'a Arc<dyn Extractor>> {
    let ranked = extractors.iter().rev().filter_map(|extractor| Some((rank(&**extractor, what)?, extractor)));
    ranked.max_by_key(|(rank, extractor)| (extractor.origin() == Origin::User, *rank)).map(|(_, extractor)| extractor)
}

/// Where the extractor's last keyword in `what` ends, and how many words it has.
fn rank(extractor: &dyn Extractor, what: &str) -> Option<(usize, usize)> {
    let what = fold(what);
    let words: Vec<_> = what.split(' ').collect();
    let keywords = extractor.keywords().iter().map(String::as_str).chain([extractor.name()]).map(fold);
    let place = |keyword: String| {
        let parts: Vec<_> = keyword.split(' ').collect();
        let is_keyword = |run: &[&str]| run.iter().zip(&parts).all(|(word, part)| same_noun(word, part));
        Some((words.windows(parts.len()).rposition(is_keyword)? + parts.len(), parts.len()))
    };
    keywords.filter(|keyword| !keyword.is_empty()).filter_map(place).max()
}

fn unknown(extractors: &[Arc<dyn Extractor>], what: &str) -> ExtractError {
    let (built_in, plugins): (Vec<_>, Vec<_>) = extractors.iter().partition(|it| it.origin() == Origin::BuiltIn);
    let kinds = built_in.iter().map(|kind| kind.name().to_owned());
    let plugins = plugins.iter().map(|plugin| format!("{} ({})", plugin.name(), clip(plugin.description(), 60)));
    ExtractError::Unknown { what: clip(what, 80).into_owned(), available: kinds.chain(plugins).collect() }
}

#[cfg(test)]
mod tests {
    use kashsearch_page::evaluator::BoxFuture;
    use serde_json::Value;

    use super::*;
    use crate::extract::Request;

    struct Named(&'static str, Vec<String>, Origin);

    impl Extractor for Named {
        fn name(&self) -> &str {
            self.0
        }

        fn description(&self) -> &str {
            "a test"
        }

        fn keywords(&self) -> &[String] {
            &self.1
        }

        fn origin(&self) -> Origin {
            self.2
        }

        fn extract<'a>(&'a self, _: &'a Request<'a>) -> BoxFuture<'a, Result<Value, ExtractError>> {
            Box::pin(async { Ok(Value::Null) })
        }
    }

    fn chosen(what: &str) -> String {
        let extractors = [
            ("images", "picture", Origin::BuiltIn),
            ("text", "markdown", Origin::BuiltIn),
            ("prices", "cost", Origin::Bundled),
            ("product", "", Origin::Bundled),
            ("jobs", "open vacancy", Origin::User),
        ];
        let extractors = extractors.map(|(name, word, origin)| Arc::new(Named(name, vec![word.into()], origin)) as _);
        match choose(&extractors, what) {
            Ok(Choice { extractor, region: Some(region) }) => format!("{} @ {region}", extractor.name()),
            Ok(choice) => choice.extractor.name().to_owned(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn the_last_keyword_wins_unless_a_user_has_one() {
        assert_eq!(chosen("product images"), "images");
        assert_eq!(chosen("Product PRICE"), "prices");
        assert_eq!(chosen("pictures of products"), "product");
        assert_eq!(chosen("open vacancies with images"), "jobs");
    }

    #[test]
    fn a_prefix_forces_the_choice() {
        assert_eq!(chosen("builtin:image of jobs"), "images @ jobs");
        assert_eq!(chosen("plugin:product images"), "product");
        assert!(chosen("plugin:images").starts_with("nothing extracts"));
    }

    #[test]
    fn a_region_follows_a_built_in_kind() {
        assert_eq!(chosen("text of Price list"), "text @ Price list");
        assert_eq!(chosen("all images in the footer"), "images @ the footer");
        assert_eq!(chosen("list of images"), "images");
    }

    #[test]
    fn an_unknown_kind_lists_the_known() {
        assert_eq!(
            chosen("priceless"),
            r#"nothing extracts "priceless"; ask for images, text, prices (a test), product (a test), jobs (a test)"#
        );
    }
}
