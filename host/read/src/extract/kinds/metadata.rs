//! What a page declares about itself.

use kashsearch_page::Page;
use kashsearch_text::squash;
use serde_json::{Map, Value};

/// Meta tags that instruct a browser or prove something to a server, and describe nothing.
const UNTELLING: [&str; 7] = ["viewport", "token", "csrf", "nonce", "verif", "msapplication", "format-detection"];

/// The title, address, language, meta tags and JSON-LD of the top document.
pub(crate) fn metadata(page: &Page) -> Map<String, Value> {
    let mut fields = Map::new();
    let mut add = |name: &str, text: Option<&str>| {
        if let Some(text) = text.map(squash).filter(|text| !text.is_empty()) {
            fields.entry(squash(name).to_lowercase()).or_insert(text.into());
        }
    };
    add("title", Some(page.title()));
    add("url", Some(page.url()));
    add("language", page.root().attribute("lang"));
    let mut linked_data = Vec::new();
    for node in page.nodes().filter(|node| node.key().document == page.document()) {
        match node.tag() {
            "meta" => {
                let name = node.attribute("name").or(node.attribute("property")).unwrap_or_default().to_lowercase();
                if !name.is_empty() && !UNTELLING.iter().any(|part| name.contains(part)) {
                    add(&name, node.attribute("content"));
                }
            }
            "link" if node.attribute("rel") == Some("canonical") => add("canonical", node.attribute("href")),
            "script" if node.attribute("type").is_some_and(|kind| kind.contains("ld+json")) => {
                linked_data.extend(node.json().and_then(|source| serde_json::from_str::<Value>(source).ok()));
            }
            _ => {}
        }
    }
    if !linked_data.is_empty() {
        fields.insert("json-ld".into(), linked_data.into());
    }
    fields
}
