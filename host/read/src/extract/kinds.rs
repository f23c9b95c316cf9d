//! The built-in kinds of data. Each is a plain function from a part of a page to JSON.

mod forms;
mod metadata;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use kashsearch_page::evaluator::BoxFuture;
use kashsearch_page::{Node, Role};
use kashsearch_report::data::record;
use serde_json::{Map, Value};

pub(crate) use self::metadata::metadata;
use super::{ExtractError, Extractor, NODE_FIELD, Origin, ROW_FIELD, Request, items};
use crate::markdown;
use crate::reading::grid::Grid;

type Read = dyn Fn(&Request<'_>) -> BoxFuture<'static, Value> + Send + Sync;

/// A kind of data that needs no plugin.
pub struct BuiltIn {
    name: &'static str,
    description: &'static str,
    keywords: Vec<String>,
    read: Box<Read>,
}

impl BuiltIn {
    /// The kind `name`, which `read` reads and any of `keywords` calls for.
    pub fn kind(
        name: &'static str,
        description: &'static str,
        keywords: &[&str],
        read: impl Fn(&Request<'_>) -> Value + Send + Sync + 'static,
    ) -> Arc<dyn Extractor> {
        Self::waiting(name, description, keywords, move |request| Box::pin(std::future::ready(read(request))))
    }

    /// Like [`Self::kind`], for data that has to be waited for.
    pub fn waiting(
        name: &'static str,
        description: &'static str,
        keywords: &[&str],
        read: impl Fn(&Request<'_>) -> BoxFuture<'static, Value> + Send + Sync + 'static,
    ) -> Arc<dyn Extractor> {
        let keywords = keywords.iter().map(|keyword| (*keyword).to_owned()).collect();
        Arc::new(Self { name, description, keywords, read: Box::new(read) })
    }

    /// The kinds that are read from the page model alone.
    pub fn all() -> Vec<Arc<dyn Extractor>> {
        let records: Vec<_> = items::MEMBER_NOUNS.split(' ').collect();
        vec![
            Self::kind("links", "text and address of each link", &["url", "href", "hyperlink", "anchor"], links),
            Self::kind("buttons", "each button and its state", &[], buttons),
            Self::kind("forms", "each field and what it asks", &["field", "input", "question"], forms::forms),
            Self::kind("tables", "the rows of each table", &["grid", "table row"], tables),
            Self::kind("headings", "the outline", &["outline", "table of contents"], headings),
            Self::kind("images", "description and address of each image", &["picture", "photo", "img"], images),
            Self::kind("text", "the text as Markdown", &["markdown", "text content", "paragraph"], text),
            Self::kind("metadata", "title, meta tags and JSON-LD", &["meta", "meta tag", "json ld"], |request| {
                metadata(request.page).into()
            }),
            Self::kind("items", "repeated cards or rows", &records, items::items),
        ]
    }
}

impl Extractor for BuiltIn {
    fn name(&self) -> &str {
        self.name
    }

    fn description(&self) -> &str {
        self.description
    }

    fn keywords(&self) -> &[String] {
        &self.keywords
    }

    fn origin(&self) -> Origin {
        Origin::BuiltIn
    }

    fn extract<'a>(&'a self, request: &'a Request<'a>) -> BoxFuture<'a, Result<Value, ExtractError>> {
        Box::pin(async move { Ok((self.read)(request).await) })
    }
}

fn node_field(node: Node<'_>) -> (&'static str, Value) {
    (NODE_FIELD, node.id().0.into())
}

fn visible<'a>(request: &Request<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    request.span().nodes(request.page).filter(|node| node.is_visible())
}

fn text(request: &Request<'_>) -> Value {
    markdown::write(request.page, request.span(), |_| true).into()
}

fn links(request: &Request<'_>) -> Value {
    let links = visible(request).filter(|node| node.role() == Role::Link || node.href().is_some());
    links
        .map(|link| record([node_field(link), ("text", link.marked_name().into()), ("url", link.href().into())]))
        .collect()
}

fn buttons(request: &Request<'_>) -> Value {
    let describe = |button: Node<'_>| {
        let row = button.row().filter(|row| *row != button).map(|row| row.text_up_to(200));
        let row = row.filter(|text| text != button.name()).map(|text| kashsearch_text::clip(&text, 40).into_owned());
        record([
            node_field(button),
            ("text", button.marked_name().into()),
            ("disabled", button.is_disabled().into()),
            ("pressed", button.pressed().into()),
            ("expanded", button.expanded().into()),
            ("row", row.into()),
        ])
    };
    visible(request).filter(|node| matches!(node.role(), Role::Button | Role::Clickable)).map(describe).collect()
}

fn headings(request: &Request<'_>) -> Value {
    let headings = request.page.headings().filter(|heading| request.span().contains(*heading));
    let named = headings.filter(|heading| !heading.name().is_empty());
    named
        .map(|heading| record([("level", heading.heading_level().into()), ("text", heading.marked_name().into())]))
        .collect()
}

fn images(request: &Request<'_>) -> Value {
    let describe = |image: Node<'_>| {
        let figure = image.ancestors().take(3).find(|outer| outer.tag() == "figure");
        let caption = figure.and_then(|figure| figure.children().find(|child| child.tag() == "figcaption"));
        record([
            ("alt", image.name().into()),
            ("url", image_address(image).into()),
            ("size", format!("{}x{}", image.rect().width, image.rect().height).into()),
            ("caption", caption.map(Node::marked_text).into()),
        ])
    };
    visible(request).filter(|node| node.tag() == "img").map(describe).collect()
}

/// Where a picture comes from. One that loads late keeps its address in an attribute until then.
pub(super) fn image_address(image: Node<'_>) -> Option<String> {
    let loaded = image.src().filter(|address| !address.is_empty() && !address.starts_with("data:"));
    let waiting = || {
        let address = ["data-src", "data-lazy-src", "data-original"].iter().find_map(|name| image.attribute(name))?;
        Some(url::Url::parse(image.page().url()).ok()?.join(address).ok()?.into())
    };
    loaded.map(String::from).or_else(waiting)
}

fn tables(request: &Request<'_>) -> Value {
    let mut grids = Grid::all_in(request.page, request.span());
    grids.retain(|grid| !grid.rows.is_empty());
    let mut rows = Vec::new();
    for (index, grid) in grids.iter().enumerate() {
        let title = (grids.len() > 1).then(|| format!("{} {}", index + 1, grid.title()).trim_end().to_owned());
        rows.extend(grid.rows.iter().map(|row| {
            let mut record: Map<_, _> = title.iter().map(|title| ("table".to_owned(), title.as_str().into())).collect();
            grid.named_cells(row).for_each(|(name, text)| add_field(&mut record, &name, text));
            record.extend(Grid::element_of(row).and_then(|row| request.row_field(row)));
            Value::Object(record)
        }));
    }
    rows.into()
}

/// Adds a field to `record`, numbering a name that is taken.
pub(super) fn add_field(record: &mut Map<String, Value>, name: &str, text: String) {
    let numbered = (2..).map(|number| format!("{name} {number}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    let free = names.find(|name| !record.contains_key(name) && name != NODE_FIELD && name != ROW_FIELD);
    record.extend(free.map(|name| (name, text.into())));
}
