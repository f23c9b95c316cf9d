use kashsearch_sdk::{Candidate, Lookup, Page, Result, Stage, register};

struct Plugin;

impl Stage for Plugin {
    fn resolve(page: &Page, request: &Lookup) -> Result<Vec<Candidate>> {
        let marked = page.select("[data-action]")?.into_iter();
        let found = marked.filter(|node| node.attribute("data-action") == Some(&request.target));
        Ok(found.map(|node| Candidate::new(node, 0.9)).collect())
    }
}

register!(Stage for Plugin);
