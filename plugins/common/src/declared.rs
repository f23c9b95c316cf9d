//! What a page says of itself to machines: JSON-LD, microdata and meta tags.

mod entities;
mod microdata;

use kashsearch_sdk::{Node, Page, Result, Value};

use crate::flow::squeeze;

/// The declarations of the top document. Those of a frame are about something else, such as an advert.
pub struct Declared<'a> {
    /// JSON-LD blocks, then microdata items in the same shape.
    roots: Vec<Value>,
    metas: Vec<Node<'a>>,
}

impl<'a> Declared<'a> {
    pub fn read(page: &'a Page) -> Result<Self> {
        let roots = page.json_ld().into_iter().chain(microdata::items(page)?).collect();
        Ok(Self { roots, metas: page.root().select("meta[content]:not(iframe *)")? })
    }

    /// The content of the first of these meta tags that has any.
    pub fn meta(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| {
            let is_named = |(key, value): (&str, &str)| {
                key != "content" && value.split(' ').any(|value| value.eq_ignore_ascii_case(name))
            };
            let mut named = self.metas.iter().filter(|meta| meta.attributes().any(is_named));
            named.find_map(|meta| clean(meta.attribute("content")?))
        })
    }

    /// The things of a type that ends in one of `kinds`, but for those that are parts of such a thing or of a list.
    pub fn things(&self, kinds: &[&str]) -> Vec<Thing<'_>> {
        let is_kind = |thing: Thing<'_>| kinds.iter().any(|kind| thing.is(kind));
        self.outermost(is_kind, |thing| thing.is("ItemList"))
    }

    /// The currency of the first price that it declares.
    pub fn currency(&self) -> Option<String> {
        let currency = |thing: Thing<'_>| thing.text(&["priceCurrency"]);
        let priced = self.outermost(|thing| currency(thing).is_some(), |_| false);
        priced.into_iter().find_map(currency).or_else(|| self.meta(&["product:price:currency", "og:price:currency"]))
    }

    /// The thing that `reference` stands for if it is a bare `@id`, or else itself.
    pub fn resolve<'s>(&'s self, reference: Thing<'s>) -> Thing<'s> {
        let Some(id) = reference.0.get("@id").filter(|_| reference.0.get("name").is_none()) else { return reference };
        let is_meant = |thing: Thing<'_>| thing.0.get("@id") == Some(id) && thing.0.get("name").is_some();
        self.outermost(is_meant, |_| false).first().copied().unwrap_or(reference)
    }

    fn outermost(&self, wanted: impl Fn(Thing<'_>) -> bool, shunned: impl Fn(Thing<'_>) -> bool) -> Vec<Thing<'_>> {
        let (mut found, mut stack) = (Vec::new(), Vec::from_iter(self.roots.iter().rev()));
        while let Some(value) = stack.pop() {
            match value {
                Value::Object(_) if wanted(Thing(value)) => found.push(Thing(value)),
                Value::Object(fields) if !shunned(Thing(value)) => stack.extend(fields.values().rev()),
                Value::Array(values) => stack.extend(values.iter().rev()),
                _ => {}
            }
        }
        found
    }
}

/// A schema.org value. Any property may hold text, a number, another thing or a list of those.
#[derive(Clone, Copy)]
pub struct Thing<'a>(&'a Value);

impl<'a> Thing<'a> {
    /// Whether it has a type that ends in `kind`.
    pub fn is(self, kind: &str) -> bool {
        self.all("@type").filter_map(|name| name.0.as_str()).any(|name| name.trim().ends_with(kind))
    }

    /// Every value of a property, whose name may be in any case.
    pub fn all(self, property: &str) -> impl Iterator<Item = Thing<'a>> {
        let fields = self.0.as_object().into_iter().flatten();
        let values = fields.filter(move |(name, _)| name.eq_ignore_ascii_case(property)).map(|(_, value)| value);
        values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)).map(Thing)
    }

    /// The first text of the first of these properties that has any.
    pub fn text(self, properties: &[&str]) -> Option<String> {
        properties.iter().find_map(|property| self.all(property).find_map(Self::as_text))
    }

    /// Itself as text, unless it is blank or has properties.
    pub fn as_text(self) -> Option<String> {
        match self.0 {
            Value::String(text) => clean(text),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }
}

fn clean(text: &str) -> Option<String> {
    Some(squeeze(&entities::decode(text))).filter(|text| !text.is_empty())
}
