//! Runs an extractor, and hands its data to the agent or to a file.

mod collect;

use std::sync::Arc;

use kashsearch_browser::Tab;
use kashsearch_core::intent::{Batch, Values};
use kashsearch_core::resolve;
use kashsearch_page::evaluator::BoxFuture;
use kashsearch_page::{Page, Span};
use kashsearch_read::extract::{self, BuiltIn, Data, Extractor, Format, Request};
use kashsearch_report::notice::Notice;
use kashsearch_report::traffic::Body;
use serde_json::{Value, json};

use super::scope::is_whole_page;
use super::session::Session;
use crate::{Answer, Extraction, Outcome, Result};

/// How many characters of a request's body a reply shows. A file gets all that was kept.
const SHOWN_BODY: usize = 1000;

/// A list that was collected across pages, kept so that `skip` can page it without turning those pages again.
pub(super) struct Collected {
    what: String,
    data: Data,
    /// The page that the agent knew. Once it has been told of another, the list is history.
    known: Option<Arc<Page>>,
}

/// What to read, and where.
struct Job<'a> {
    extractor: Arc<dyn Extractor>,
    what: &'a str,
    /// The words for its region.
    region: Option<&'a str>,
}

impl Session {
    pub(super) async fn extract(&mut self, extraction: Extraction, values: &Values) -> Result<Outcome> {
        let Extraction { what, format, skip, save, next, limit } = extraction;
        let next = next.map(|intent| Batch::parse(&intent, values)).transpose()?;
        let file = save.map(|path| self.folders.writable(path)).transpose()?;
        let (skip, page) = (skip.unwrap_or(0), self.look().await?);

        let known = self.sent.clone();
        let is_current = |kept: &Collected| kept.known.as_ref().map(Arc::as_ptr) == known.as_ref().map(Arc::as_ptr);
        let kept = self.collected.take().filter(|kept| skip > 0 && kept.what == what && is_current(kept));
        let is_collected = kept.is_some() || next.is_some();
        let data = match kept {
            Some(kept) => kept.data,
            None => {
                let job = self.job(&what, file.is_some()).await?;
                let value = match next {
                    Some(next) => {
                        let (all, stop) = self.collect(&job, &page, &next, limit).await?;
                        self.notices.insert(0, Notice::Note(stop.to_string()));
                        all
                    }
                    None => self.read(&job, &page, None).await?.0,
                };
                Data::new(job.extractor.name(), value)
            }
        };
        self.collected = is_collected.then(|| Collected { what, data: data.clone(), known });
        let limit = limit.unwrap_or(usize::MAX);

        let (text, value) = match &file {
            Some(path) => {
                self.folders.write(path, data.file(format.unwrap_or(Format::of_file(path)), limit).as_bytes())?;
                (format!("{}; saved to {}", data.summary(limit), path.display()), Value::Null)
            }
            None => data.reply(format.unwrap_or_default(), skip..skip.saturating_add(limit), &page, &mut self.refs)?,
        };
        let mut outcome = Answer::Data { text, value, file }.into();
        self.add_notices(&mut outcome).await?;
        Ok(outcome)
    }

    /// All the data as JSON, for a program, which has no budget of tokens.
    pub(super) async fn extract_whole(&mut self, what: String) -> Result<String> {
        self.extensions.refresh().await;
        self.attach().await?;
        let (page, job) = (self.look().await?, self.job(&what, true).await?);
        Ok(Data::new(job.extractor.name(), self.read(&job, &page, None).await?.0).file(Format::Json, usize::MAX))
    }

    async fn job<'a>(&mut self, what: &'a str, is_for_file: bool) -> Result<Job<'a>> {
        let mut extractors = self.extensions.extractors();
        extractors.extend(kinds_of_tab(self.tab().await?, if is_for_file { Body::MAX } else { SHOWN_BODY }));
        let choice = extract::choose(&extractors, what).map_err(|error| self.extensions.explain(error))?;
        Ok(Job { extractor: choice.extractor, what, region: choice.region })
    }

    /// One reading of `page`, and the part of it that was read. `first` is where a list that is being collected began.
    async fn read(&mut self, job: &Job<'_>, page: &Arc<Page>, first: Option<(&Page, Span)>) -> Result<(Value, Span)> {
        let scope = match job.region {
            Some(words) if is_whole_page(words) => None,
            Some(words) => Some(resolve::region(page, &mut self.refs, words)?.section()),
            None => self.scope_in(page),
        };
        let evaluator = self.evaluator(page);
        let request = Request::new(page, &evaluator, job.what, scope);
        let request = first.map_or(request, |(page, span)| request.continuing(page, span));
        let mut value = job.extractor.extract(&request).await?;
        self.secrets.scrub_json(&mut value);
        self.notices.extend(page.omission().map(Notice::from));
        Ok((value, request.span()))
    }
}

/// The kinds that read what the browser has recorded, with each body cut to `body_limit` characters.
fn kinds_of_tab(tab: Arc<Tab>, body_limit: usize) -> [Arc<dyn Extractor>; 2] {
    let logged = Arc::clone(&tab);
    let console = move |_: &Request<'_>| json!(logged.console());
    let requests = move |_: &Request<'_>| -> BoxFuture<'static, Value> {
        let tab = Arc::clone(&tab);
        Box::pin(async move { tab.requests(None).await.iter().map(|request| request.record(body_limit)).collect() })
    };
    [
        BuiltIn::kind("console", "what the page has logged", &["log", "console error", "console message"], console),
        BuiltIn::waiting("requests", "recent requests with bodies", &["network", "xhr", "api call"], requests),
    ]
}
