use kashsearch_sdk::{Extraction, Extractor, Page, Result, Value, json, register};

struct Plugin;

impl Extractor for Plugin {
    fn extract(page: &Page, _request: &Extraction) -> Result<Value> {
        let headings = page.select("h1, h2, h3, h4, h5, h6, [role=heading]")?;
        let headings: Vec<_> = headings.iter().filter(|node| node.is_visible()).map(|node| node.text()).collect();
        Ok(json!({ "title": page.title(), "headings": headings }))
    }
}

register!(Extractor for Plugin);
