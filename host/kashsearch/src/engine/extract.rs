//! Runs an extractor, and hands its data to the agent or to a file.

mod collect;

use std::path::Path;
use std::sync::Arc;

use kashsearch_browser::Tab;
use kashsearch_page::evaluator::BoxFuture;
use kashsearch_page::{Page, Span};
use kashsearch_read::extract::{self, BuiltIn, Choice, Data, Extractor, Format, Origin, Request};
use kashsearch_report::notice::Notice;
use kashsearch_report::traffic::Body;
use kashsearch_text::values::Values;
use serde_json::{Value, json};

use self::collect::{Repeat, Run};
use super::scope::is_whole_page;
use super::session::Session;
use crate::{Answer, Command, Engine, Extraction, Outcome, Result};

/// How many characters of a request's body a reply shows. A file gets all that was kept.
const SHOWN_BODY: usize = 1000;

/// What `extract` last gave.
pub(super) enum Collected {
    /// One reading of a page.
    Reading(Data),
    /// A list across pages. It is kept so that `skip` can page it, and so that a call which was cut off can go on.
    List(Arc<Run>),
}

impl Collected {
    pub(super) fn data(&self) -> Data {
        match self {
            Self::Reading(data) => data.clone(),
            Self::List(run) => run.data(),
        }
    }
}

/// Whether a command leaves the page where a list that was collected ended.
pub(super) fn keeps_data(command: &Command) -> bool {
    use Command::*;
    matches!(
        command,
        Extract(_) | Query { .. } | Assert { .. } | Watch { .. } | Diff {} | Reorient {} | Tabs {} | Screenshot { .. }
    )
}

impl Engine {
    /// All that the last `extract` gave, of which its reply may have held a part.
    pub(crate) async fn extracted(&self) -> Option<Data> {
        self.session.lock().await.collected.as_ref().map(Collected::data)
    }
}

/// What to read, and where.
struct Job {
    extractor: Arc<dyn Extractor>,
    what: String,
    /// The words for its region.
    region: Option<String>,
    /// Whether those words may name no region at all.
    may_be_topic: bool,
}

impl Session {
    pub(super) async fn extract(&mut self, extraction: Extraction, values: &Values) -> Result<Outcome> {
        let Extraction { what, format, skip, save, next, limit } = extraction;
        let next = next.map(|intent| Repeat::parse(intent, values)).transpose()?;
        let file = save.map(|path| self.folders.writable(path)).transpose()?;
        let skip = skip.unwrap_or(0);
        let kept = match &self.collected {
            Some(Collected::List(run)) if run.job.what == what => Some(Arc::clone(run)),
            _ => None,
        };

        let (data, page, stop) = match (kept, next) {
            (Some(run), _) if skip > 0 => (run.data(), Arc::clone(&run.first), None),
            (kept, Some(next)) => {
                let run = match kept.filter(|run| run.can_resume(&next)) {
                    Some(run) => run,
                    None => self.begin_collecting(&what, file.is_some(), next).await?,
                };
                self.collected = Some(Collected::List(Arc::clone(&run)));
                let stop = self.collect(&run, limit).await;
                (run.data(), Arc::clone(&run.first), Some(stop))
            }
            (_, None) => {
                let page = self.look().await?;
                let (job, value) = self.first_reading(&what, file.is_some(), &page).await?;
                let data = Data::new(job.extractor.name(), value);
                self.collected = Some(Collected::Reading(data.clone()));
                (data, page, None)
            }
        };

        let mut outcome = Outcome::default();
        match (self.add_notices(&mut outcome).await, stop) {
            // The records outlive a browser that died, and the reason for stopping tells of that.
            (_, Some(stop)) => outcome.notices.insert(0, stop.into_notice(&outcome.notices)),
            (Err(error), None) if skip == 0 => return Err(error),
            (_, None) => {}
        }
        let limit = limit.unwrap_or(usize::MAX);
        outcome.answer = Some(match file {
            Some(path) => {
                let is_incomplete = matches!(outcome.notices.first(), Some(Notice::Incomplete(_)));
                self.save(&data, &path, format, limit, is_incomplete)?
            }
            None => {
                let wanted = skip..skip.saturating_add(limit);
                let (text, value) = data.reply(format.unwrap_or_default(), wanted, &page, &mut self.refs)?;
                Answer::Data { text, value, file: None }
            }
        });
        Ok(outcome)
    }

    /// Writes the first `limit` records. A part of a list goes beside an earlier file, which may hold all of it.
    fn save(&self, data: &Data, path: &Path, format: Option<Format>, limit: usize, is_part: bool) -> Result<Answer> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let beside = (is_part && path.exists()).then(|| path.with_extension(format!("partial.{extension}")));
        let written = data.file_at(path, format, 0..limit);
        let file = self.folders.write(beside.as_deref().unwrap_or(path), written.content.as_bytes())?;
        let kept = beside.map(|_| format!(", and {} is as it was", path.display())).unwrap_or_default();
        let text = format!("{}; saved to {}{kept}{}", data.summary(0..limit), file.display(), written.remark());
        Ok(Answer::Data { text, value: Value::Null, file: Some(file) })
    }

    /// All the data as JSON, for a program, which has no budget of tokens.
    pub(super) async fn extract_whole(&mut self, what: String) -> Result<String> {
        self.extensions.refresh().await;
        self.attach().await?;
        let page = self.look().await?;
        let (job, value) = self.first_reading(&what, true, &page).await?;
        Ok(Data::new(job.extractor.name(), value).file(Format::Json, 0..usize::MAX).content)
    }

    /// The first extractor for `what` that does not decline `page`, and its data. If all decline, nothing was found.
    async fn first_reading(&mut self, what: &str, is_for_file: bool, page: &Arc<Page>) -> Result<(Job, Value)> {
        let mut extractors = self.extensions.extractors();
        // What the browser has recorded may come from any site, so a plugin's action gets none of it.
        if self.fence().is_none() {
            extractors.extend(kinds_of_tab(self.tab().await?, if is_for_file { Body::MAX } else { SHOWN_BODY }));
        }
        let mut job = self.job(&extractors, what)?;
        loop {
            let value = self.read(&job, page, None).await?;
            if !value.is_null() || job.extractor.origin() == Origin::BuiltIn {
                return Ok((job, value));
            }
            extractors.retain(|other| !Arc::ptr_eq(other, &job.extractor));
            let Ok(next) = self.job(&extractors, what) else {
                self.notices.extend(self.extensions.elsewhere(job.extractor.name(), page.url()));
                return Ok((job, value));
            };
            job = next;
        }
    }

    fn job(&self, extractors: &[Arc<dyn Extractor>], what: &str) -> Result<Job> {
        let Choice { extractor, region, may_be_topic } =
            extract::choose(extractors, what).map_err(|error| self.extensions.explain(error))?;
        Ok(Job { extractor, what: what.into(), region: region.map(String::from), may_be_topic })
    }

    /// The part of `page` that `job` keeps to; none for all of it.
    async fn scope_of(&mut self, job: &Job, page: &Arc<Page>) -> Result<Option<Span>> {
        Ok(match job.region.as_deref() {
            Some(words) if is_whole_page(words) => None,
            Some(words) => match self.region(page, words).await {
                Err(_) if job.may_be_topic => self.scope_in(page),
                region => Some(region?.section()),
            },
            None => self.scope_in(page),
        })
    }

    /// One reading of `page`. `first` is where a list that is being collected began.
    async fn read(&mut self, job: &Job, page: &Arc<Page>, first: Option<(&Page, Span)>) -> Result<Value> {
        let (scope, evaluator) = (self.scope_of(job, page).await?, self.evaluator(page));
        let request = Request::new(page, &evaluator, &job.what, scope);
        let request = first.map_or(request, |(page, span)| request.continuing(page, span));
        let mut value = job.extractor.extract(&request).await?;
        self.secrets.scrub_json(&mut value);
        self.notices.extend(page.omission().map(Notice::from));
        Ok(value)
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
