//! The one article that a page is about, without what surrounds and interrupts it.

mod author;
mod date;

use common::declared::Declared;
use common::flow::{self, Line};
use common::{article, headline};
use kashsearch_sdk::{Extraction, Extractor, Page, Result, Value, json, register};

const KINDS: [&str; 4] = ["Article", "Posting", "Report", "Review"];
/// How many lines around the headline a byline may stand.
const BYLINE_ABOVE: usize = 4;
const BYLINE_BELOW: usize = 20;

struct Article;

impl Extractor for Article {
    fn extract(page: &Page, _: &Extraction) -> Result<Value> {
        let declared = Declared::read(page)?;
        let mut things = declared.things(&KINDS);
        let names = Vec::from_iter(things.iter().take(1).filter_map(|thing| thing.text(&["headline", "name"])));
        let headline = headline::find(page, &declared, &names)?;
        let anchor = headline.as_ref().map(|headline| headline.node);
        let lines = flow::lines(page)?;
        let summary = declared.meta(&["og:description", "description"]);
        let body = article::body(page, &lines, anchor, summary.as_deref())
            .ok_or("no article was found here; extract content reads any page")?;

        let title = headline.map(|headline| headline.text);
        let is_same = |name: &str| title.as_ref().is_some_and(|title| headline::likeness(title, name) > 0.5);
        // What a page declares may be about another article than the one in scope.
        let is_declared = !page.is_scoped() || is_same(&page.title());
        if things.len() > 1 || !is_declared {
            things.retain(|thing| thing.text(&["headline", "name"]).is_some_and(|name| is_same(&name)));
        }
        let center = anchor.map_or(0, |anchor| flow::position(&lines, anchor));
        let (above, below) = lines.split_at(center);
        let near = Vec::from_iter(below.iter().take(BYLINE_BELOW).chain(above.iter().rev().take(BYLINE_ABOVE)));
        let declared = is_declared.then_some(&declared);
        Ok(json!({
            "title": title.or_else(|| declared?.meta(&["og:title"]).or(Some(page.title())).filter(|it| !it.is_empty())),
            "author": author::find(declared, &things, &near),
            "date": date::find(declared, &things, &near),
            "text": write(&body),
        }))
    }
}

/// Lines as text. A table is one paragraph, with a line for each row.
fn write<'a>(lines: &[&Line<'a>]) -> String {
    let (mut text, mut previous) = (String::new(), None::<&Line<'a>>);
    let row = |line: &Line<'a>| line.block.parent().filter(|row| row.tag() == "tr");
    for &line in lines {
        text += match previous.replace(line) {
            None => "",
            Some(previous) if previous.block == line.block || row(previous).and(row(line)).is_none() => "\n\n",
            Some(previous) if row(previous) == row(line) => " | ",
            Some(_) => "\n",
        };
        match line.block.tag() {
            "pre" => text += String::from_iter(line.runs.iter().map(|run| run.text)).trim_end(),
            _ => text += &line.text,
        }
    }
    text
}

register!(Extractor for Article);
