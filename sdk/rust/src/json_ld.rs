//! Reads JSON-LD as sites publish it.

use serde_json::{Deserializer, Value};

/// Forgives line breaks within strings, a comment or CDATA wrapper, and whatever follows the value.
pub(crate) fn parse(source: &str) -> Option<Value> {
    let source = source.split_once("<![CDATA[").filter(|(before, _)| !before.contains('{')).map_or(source, |it| it.1);
    let json = source[source.find(['{', '['])?..].replace(|c: char| c.is_ascii_control(), " ");
    Deserializer::from_str(&json).into_iter().next()?.ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::parse;

    #[test]
    fn common_faults_are_forgiven() {
        for source in
            ["{\"name\": \"a\nb\"};", "//<![CDATA[\n{\"name\": \"a b\"}\n//]]>", "<!-- {\"name\": \"a b\"} -->"]
        {
            assert_eq!(parse(source), Some(json!({ "name": "a b" })), "{source}");
        }
        assert_eq!(parse("{\"name\": "), None);
    }
}
