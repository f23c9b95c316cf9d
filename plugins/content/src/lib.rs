//! The main content of any type of page, without the site's furniture.
//!
//! `evidence` measures each line, `trees` turn that into the chance that it is content, and `choice` picks the lines.
//! The host writes them as Markdown. The trees are fitted by `bench/content.js`, and know no site.

mod choice;
mod evidence;
mod markup;
mod outline;
mod traits;
mod trees;

use common::flow::{self, Line};
use kashsearch_sdk::{Extraction, Extractor, Page, Result, Value, json, register};

/// How the fitter asks for the measures, so that it learns from the very ones that are judged here.
const FITTER: &str = "plugin:content evidence";
/// The sizes of page that the trees have learnt from, or that there is time to measure.
const LEAST_LETTERS: usize = 400;
const MOST_LINES: usize = 12_000;

struct Content;

impl Extractor for Content {
    fn extract(page: &Page, request: &Extraction) -> Result<Value> {
        let lines = flow::lines(page)?;
        let letters: usize = lines.iter().map(|line| line.text.len()).sum();
        // In a region, the caller has already chosen, and the page that shows a PDF has no furniture.
        let is_chosen = page.is_scoped() || !page.select("body > section[data-page-number]")?.is_empty();
        let is_judged = !is_chosen && letters >= LEAST_LETTERS && lines.len() <= MOST_LINES;
        let evidence = is_judged.then(|| evidence::gather(page, &lines)).transpose()?;
        if request.what == FITTER {
            let texts = Vec::from_iter(lines.iter().map(|line| line.text.as_str()));
            let (measures, kin) = evidence.map(|it| (it.rows, it.kin)).unzip();
            return Ok(json!({ "lines": texts, "measures": measures, "kin": kin }));
        }
        let kept = match evidence {
            Some(evidence) => choice::by_evidence(&lines, &evidence),
            None => choice::by_landmarks(page, &lines),
        };
        let kept = lines.iter().zip(kept).filter(|(_, is_kept)| *is_kept);
        let texts = kept.flat_map(|(Line { runs, .. }, _)| runs).map(|run| run.node);
        Ok(json!({ "text": page.markdown(&Vec::from_iter(texts))? }))
    }
}

register!(Extractor for Content);
