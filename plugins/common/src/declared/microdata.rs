//! Reads microdata into the shape of JSON-LD.

use kashsearch_sdk::serde_json::Map;
use kashsearch_sdk::{Node, Page, Result, Value};

/// A property with more nodes in it is a body of text, which no extractor takes from here.
const MOST_NODES: usize = 60;
const DEEPEST: usize = 16;

struct Item<'a> {
    element: Node<'a>,
    properties: Map<String, Value>,
}

/// The outermost items. Properties that lie in none are taken as those of one more, of the type `Loose`.
pub(super) fn items(page: &Page) -> Result<Vec<Value>> {
    let mut roots = Vec::new();
    let mut open = vec![Item::new(page.root(), "Loose")];
    for element in page.root().select(":is([itemscope], [itemtype], [itemprop]):not(iframe *)")? {
        while open.last().is_some_and(|item| !item.element.contains(element)) {
            close(&mut open, &mut roots);
        }
        let kind = element.attribute("itemtype").or(element.attribute("itemscope"));
        match (kind.filter(|_| open.len() < DEEPEST), open.last_mut()) {
            (Some(kind), _) => open.push(Item::new(element, kind)),
            (None, Some(item)) => item.add(element, &value(element)),
            (None, None) => {}
        }
    }
    while !open.is_empty() {
        close(&mut open, &mut roots);
    }
    Ok(roots)
}

impl<'a> Item<'a> {
    fn new(element: Node<'a>, kind: &str) -> Self {
        Self { element, properties: Map::from_iter([("@type".to_owned(), kind.into())]) }
    }

    fn add(&mut self, element: Node<'_>, value: &Value) {
        for name in element.attribute("itemprop").unwrap_or_default().split_whitespace() {
            let values = self.properties.entry(name).or_insert(Value::Array(Vec::new()));
            values.as_array_mut().into_iter().for_each(|values| values.push(value.clone()));
        }
    }
}

fn close(open: &mut Vec<Item<'_>>, roots: &mut Vec<Value>) {
    let Some(Item { element, properties }) = open.pop() else { return };
    match open.last_mut().filter(|_| element.attribute("itemprop").is_some()) {
        Some(outer) => outer.add(element, &properties.into()),
        None => roots.push(properties.into()),
    }
}

fn value(element: Node<'_>) -> Value {
    let sources: &[&str] =
        if element.tag() == "link" { &["content", "href"] } else { &["content", "datetime", "value"] };
    match sources.iter().find_map(|source| element.attribute(source)) {
        Some(value) => value.into(),
        None if element.descendants().len() > MOST_NODES => Value::Null,
        None if element.is_visible() => element.text().into(),
        None => element.all_text().into(),
    }
}
