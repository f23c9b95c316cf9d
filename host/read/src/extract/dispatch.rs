//! Chooses the extractor that the caller's words ask for.

use std::sync::Arc;

use kashsearch_text::{clip, fold, same_noun};

use super::{ExtractError, Extractor, Origin};

/// Words that lead from a kind to the region that it is to be read in.
const REGION_WORDS: [&str; 6] = ["of", "in", "from", "under", "within", "inside"];
/// The extractors of running text. What follows `text of` names a region, whatever keywords are in it.
const PROSE: [&str; 2] = ["text", "content"];

/// An extractor, and where the caller wants it to read.
#[derive(Clone)]
pub struct Choice<'a> {
    /// The extractor.
    pub extractor: Arc<dyn Extractor>,
    /// What follows `text of` or `links in`. Built-in kinds and `content` have one; a plugin reads `what` for itself.
    pub region: Option<&'a str>,
    /// Whether those words may only say what the data is about, as in `images of products`, and name no region.
    pub may_be_topic: bool,
}

/// The one of `extractors` that `what` calls for.
///
/// The user's come first, then the head of the phrase, which is its last keyword before any `of` or `in`. Then come the
/// longer keyword and the earlier extractor.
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
        None => match split_region(what) {
            Some((kind, _)) if PROSE.contains(&fold(kind).rsplit(' ').next().unwrap_or_default()) => {
                by_keyword(extractors, kind)
            }
            _ => by_keyword(extractors, what),
        },
    };
    let extractor = found.ok_or_else(|| unknown(extractors, what))?;
    let is_prose = extractor.origin() != Origin::User && PROSE.contains(&extractor.name());
    let takes_region = is_prose || extractor.origin() == Origin::BuiltIn;
    let names_kind = |kind: &str| takes_region && rank(&**extractor, kind).is_some();
    let region = split_region(what).filter(|(kind, _)| names_kind(kind)).map(|(_, region)| region);
    let may_be_topic = !is_prose && region.is_some_and(|region| by_keyword(extractors, region).is_some());
    Ok(Choice { extractor: Arc::clone(extractor), region, may_be_topic })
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

/// Of the extractor's best keyword in `what`: whether it begins before any region, where it ends, and its length.
fn rank(extractor: &dyn Extractor, what: &str) -> Option<(bool, usize, usize)> {
    let head = fold(split_region(what).map_or(what, |(kind, _)| kind)).split(' ').count();
    let what = fold(what);
    let words: Vec<_> = what.split(' ').collect();
    let keywords = extractor.keywords().iter().map(String::as_str).chain([extractor.name()]).map(fold);
    let place = |keyword: String| {
        let parts: Vec<_> = keyword.split(' ').collect();
        let is_keyword = |run: &[&str]| run.iter().zip(&parts).all(|(word, part)| same_noun(word, part));
        let starts = words.windows(parts.len()).enumerate().filter(|(_, run)| is_keyword(run));
        starts.map(|(start, _)| (start < head, start + parts.len(), parts.len())).max()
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
            ("content", "", Origin::Bundled),
            ("jobs", "open vacancy", Origin::User),
        ];
        let extractors = extractors.map(|(name, word, origin)| Arc::new(Named(name, vec![word.into()], origin)) as _);
        match choose(&extractors, what) {
            Ok(Choice { extractor, region: Some(region), may_be_topic }) => {
                format!("{} @ {region}{}", extractor.name(), if may_be_topic { "?" } else { "" })
            }
            Ok(choice) => choice.extractor.name().to_owned(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn the_head_of_the_phrase_wins_unless_a_user_has_one() {
        assert_eq!(chosen("product images"), "images");
        assert_eq!(chosen("Product PRICE"), "prices");
        assert_eq!(chosen("pictures of products"), "images @ products?");
        assert_eq!(chosen("prices of the products"), "prices");
        assert_eq!(chosen("open vacancies with images"), "jobs");
    }

    #[test]
    fn a_prefix_forces_the_choice() {
        assert_eq!(chosen("builtin:image of jobs"), "images @ jobs?");
        assert_eq!(chosen("plugin:product images"), "product");
        assert!(chosen("plugin:images").starts_with("nothing extracts"));
    }

    #[test]
    fn a_region_follows_a_built_in_kind() {
        assert_eq!(chosen("text of Price list"), "text @ Price list");
        assert_eq!(chosen("all images in the footer"), "images @ the footer");
        assert_eq!(chosen("content of Open vacancies"), "content @ Open vacancies");
        assert_eq!(chosen("list of images"), "images");
    }

    #[test]
    fn an_unknown_kind_lists_the_known() {
        assert_eq!(
            chosen("priceless"),
            r#"nothing extracts "priceless"; ask for images, text, prices (a test), product (a test), content (a test), jobs (a test)"#
        );
    }
}
