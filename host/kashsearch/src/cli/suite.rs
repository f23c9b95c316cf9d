//! Replays many flows, each in a context of its own, in a browser that is launched for them.

mod discovery;
mod summary;

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use futures::FutureExt;
use kashsearch_browser::StorageState;
use kashsearch_text::count;
use kashsearch_text::values::Values;
use kashsearch_trace::{Flow, FlowStatus};
use tokio::task::JoinSet;

use super::arguments::Invocation;
use super::progress::Bar;
use super::report::{Fault, Report};
use crate::config::ContextKind;
use crate::engine::ReplayOptions;
use crate::{Command, Config, Engine, Error, Progress};

// What `replay` takes on the command line alone. A doc comment here would replace that command's description.
#[derive(Clone, Default, clap::Args)]
pub(super) struct ReplayFlags {
    /// Write a JUnit report, and beside it a screenshot of each failure.
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Fail at a target that has changed, in place of healing it.
    #[arg(long)]
    strict: bool,
    /// Write the targets that were healed back into each flow that passes.
    #[arg(long, conflicts_with = "strict")]
    update: bool,
    /// Open this in place of the origin that each flow opens first.
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Run this flow first, and start every other with the cookies and storage that it leaves.
    #[arg(long, value_name = "FLOW")]
    setup: Option<String>,
    /// How many flows run at once [default: 1].
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run a flow that fails up to so many more times. One that then passes is flaky [default: 0].
    #[arg(long, value_name = "N")]
    retries: Option<u8>,
    #[arg(skip)]
    pub html: Option<PathBuf>,
}

impl ReplayFlags {
    pub(super) fn options(&self) -> ReplayOptions {
        ReplayOptions {
            is_strict: self.strict,
            updates: self.update,
            base_url: self.base_url.clone(),
            pictures_steps: self.html.is_some(),
            pictures_failure: self.junit.is_some(),
        }
    }
}

pub(super) struct Suite {
    flags: ReplayFlags,
    config: Config,
    /// The name or path of each flow but the setup.
    ids: Vec<String>,
    values: Vec<String>,
    /// What is worth knowing beside the flows' results.
    notes: Vec<String>,
}

/// One flow, with all that its runs need.
struct Job {
    family: Engine,
    directory: PathBuf,
    id: String,
    values: Vec<String>,
    options: ReplayOptions,
    retries: u8,
}

impl Suite {
    /// The suite that `command` asks for. None unless it replays a folder, or has a flag that only a suite takes.
    pub(super) fn of(invocation: &Invocation, command: &Command) -> Result<Option<Self>, Fault> {
        let Command::Replay { id, values } = command else { return Ok(None) };
        let (flags, config) = (invocation.replay.clone(), invocation.settings.config.clone());
        let (ids, notes) = match discovery::folder(id, &config.home()) {
            Some(folder) => discovery::flows_in(folder, flags.setup.as_deref())?,
            None if flags.setup.is_some() || flags.retries.is_some() => (vec![id.clone()], Vec::new()),
            None => return Ok(None),
        };
        let conflicts = [("--profile", config.profile.is_some()), ("--url", invocation.first_url().is_some())];
        if let Some((flag, _)) = conflicts.into_iter().find(|(_, is_given)| *is_given) {
            let reason = "each flow of a suite starts afresh; log in with --setup or --storage-state".into();
            return Err(Error::Setting { flag, reason }.into());
        }
        config.check_for(ContextKind::Isolated)?;
        Ok(Some(Self { flags, config, ids, values: values.clone(), notes }))
    }

    pub(super) async fn run(self, engine: &Engine) -> Result<Report, Fault> {
        let (began, mut jobs) = (Instant::now(), self.jobs(engine).await?.into_iter());
        let mut tally = Tally::new(jobs.len());
        let (mut flows, mut state) = (Vec::new(), None);
        if self.flags.setup.is_some()
            && let Some(setup) = jobs.next()
        {
            let (flow, left) = setup.run(None, true).await;
            tally.add(&flow);
            flows.push(flow);
            state = left;
        }
        if self.flags.setup.is_some() && state.is_none() {
            flows.extend(jobs.map(|job| Flow::not_run(job.id)));
        } else {
            flows.extend(self.run_all(jobs, state, &mut tally).await);
        }
        let mut report = summary::report(flows, &self.notes, began.elapsed());
        report.asides.extend(self.config.sandbox_warning().map(|warning| format!("warning: {warning}")));
        Ok(report)
    }

    /// Runs `jobs` from `state`, as many at once as are allowed, and gives their flows in order.
    async fn run_all(
        &self,
        jobs: impl Iterator<Item = Job>,
        state: Option<StorageState>,
        tally: &mut Tally,
    ) -> Vec<Flow> {
        let (mut waiting, mut running, mut ended) = (jobs.enumerate(), JoinSet::new(), BTreeMap::new());
        loop {
            for (place, job) in waiting.by_ref().take(self.flags.jobs.map_or(1, NonZeroUsize::get) - running.len()) {
                running.spawn(job.run(state.clone(), false).map(move |(flow, _)| (place, flow)));
            }
            let Some(joined) = running.join_next().await else { return ended.into_values().collect() };
            let (place, flow) = joined.expect("an engine catches its own panics");
            tally.add(&flow);
            ended.insert(place, flow);
        }
    }

    /// A job for each flow, the setup first. Each gets the values that it has parameters for.
    async fn jobs(&self, engine: &Engine) -> Result<Vec<Job>, Fault> {
        let given = Values::parse(&self.values).map_err(Error::from)?;
        let mut unused = BTreeSet::from_iter(given.iter().map(|(name, _)| name));
        let mut jobs = Vec::new();
        for id in self.flags.setup.iter().chain(&self.ids) {
            // A flow that cannot be read says so when it is run, and may be the one that a value is for.
            let parameters = engine.recording(id, None).await.ok().map(|recording| recording.parameters());
            let takes = |name: &str| parameters.as_ref().is_none_or(|parameters| parameters.contains(name));
            unused.retain(|name| !takes(name));
            jobs.push(Job {
                family: engine.clone(),
                directory: env::current_dir()?,
                id: id.clone(),
                values: given.iter().filter(|(name, _)| takes(name)).map(|(name, it)| format!("{name}={it}")).collect(),
                options: self.flags.options(),
                retries: self.flags.retries.unwrap_or(0),
            });
        }
        match unused.first() {
            Some(name) => Err(Error::Arguments(format!("no flow has a parameter {name}")).into()),
            None => Ok(jobs),
        }
    }
}

impl Job {
    /// Runs the flow from `state` until it passes or has no retry left. Gives the state that it left, if it
    /// `saves_state` and passed.
    async fn run(self, state: Option<StorageState>, saves_state: bool) -> (Flow, Option<StorageState>) {
        let mut earlier = Vec::new();
        loop {
            let engine = self.family.isolated_from(state.clone()).await;
            let (result, flow) = engine.run_flow(&self.directory, &self.id, &self.values, &self.options).await;
            let left = if saves_state && result.is_ok() { Some(engine.storage_state().await) } else { None };
            engine.close().await;
            match left.transpose() {
                Err(error) => return (Flow::broken(self.id, format!("its logins cannot be read: {error}")), None),
                Ok(_) if flow.status() == FlowStatus::Failed && earlier.len() < self.retries.into() => {
                    earlier.push(flow)
                }
                Ok(left) => return (Flow { earlier, ..flow }, left),
            }
        }
    }
}

/// The flows that have ended: a bar on a terminal, and elsewhere a line for each.
struct Tally {
    bar: Bar,
    total: usize,
    ended: Vec<FlowStatus>,
}

impl Tally {
    fn new(total: usize) -> Self {
        let bar = Bar::new();
        bar.show(Progress { done: 0, total: Some(total), message: count(total, "flow") });
        Self { bar, total, ended: Vec::new() }
    }

    fn add(&mut self, flow: &Flow) {
        self.ended.push(flow.status());
        let (done, failed) = (self.ended.len(), self.ended.iter().filter(|it| **it <= FlowStatus::Broken).count());
        let line = format!("[{done}/{}] {} {}", self.total, flow.status(), flow.name);
        if !io::stderr().is_terminal() {
            let _ = writeln!(io::stderr(), "{line}");
        }
        self.bar.show(Progress { done, total: Some(self.total), message: format!("{failed} failed {line}") });
    }
}
