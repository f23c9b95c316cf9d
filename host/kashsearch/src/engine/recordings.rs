//! `record` and `replay`.

mod backup;
mod check;
mod rebase;
mod recorder;
mod replay;
mod store;

use std::path::PathBuf;

use kashsearch_browser::Context;
use kashsearch_recording::Recording;
use kashsearch_text::escape::quote;
use kashsearch_text::{count, list};

use self::backup::Backup;
pub(super) use self::recorder::Recorder;
use self::store::Loaded;
pub(super) use self::store::Store;
use super::session::Session;
use crate::{Answer, Outcome, RecordingError, Result};

/// How many steps `record show` spells out.
const MAX_SHOWN: usize = 100;

impl Session {
    pub(super) async fn record(&mut self, command: &str) -> Result<Outcome> {
        let (verb, name) = command.trim().split_once(char::is_whitespace).unwrap_or((command.trim(), ""));
        let (store, name) = (Store::new(self), name.trim().trim_matches(['"', '\'']));
        let mut lines = Vec::from_iter(self.recover_recordings().into_iter().map(|news| format!("note: {news}")));
        let text = match (&*verb.to_lowercase(), name) {
            ("start", name) if !name.is_empty() => self.start_recording(&store, name).await?,
            ("stop", _) if self.recorder.is_none() && !lines.is_empty() => "nothing is being recorded now".into(),
            ("stop", _) => self.stop_recording(&store)?,
            ("list", "") => {
                let under_way = self.recorder.iter().map(|recorder| format!("{} (being recorded)", recorder.name));
                let names: Vec<_> = under_way.chain(store.names()).collect();
                if names.is_empty() { "no recordings".into() } else { list(names, 200, "recording") }
            }
            ("show", name) if !name.is_empty() => outline(&store.load(name)?),
            ("delete", name) if !name.is_empty() => store.delete(name).map(|()| format!("deleted {name}"))?,
            _ => return Err(RecordingError::Command(quote(command, 40)).into()),
        };
        lines.insert(0, text);
        Ok(Answer::Text(lines.join("\n")).into())
    }

    /// Saves the recordings that were under way when their processes were killed, and says what became of each.
    pub(super) fn recover_recordings(&self) -> Vec<String> {
        let news = |(name, path): (String, PathBuf)| {
            format!("{name} was being recorded when its process ended; its steps until then are in {}", path.display())
        };
        match Store::new(self).recover() {
            Ok(recovered) => recovered.into_iter().map(news).collect(),
            Err(error) => vec![format!("a recording whose process ended cannot be saved: {error}")],
        }
    }

    /// The recording `id` as another tool needs it: its addresses are whole, and at `base_url` if there is one.
    pub(super) fn portable_recording(&self, id: &str, base_url: Option<&str>) -> Result<Recording> {
        let mut recording = Store::new(self).load(id.trim())?.recording;
        base_url.map(|base_url| rebase::rebase(&mut recording, base_url)).transpose()?;
        rebase::complete_addresses(&mut recording);
        Ok(recording)
    }

    async fn start_recording(&mut self, store: &Store, name: &str) -> Result<String> {
        if let Some(recorder) = &self.recorder {
            return Err(RecordingError::UnderWay(recorder.name.clone()).into());
        }
        let warning = if store.path(name)?.exists() { "; stop will replace the recording of that name" } else { "" };
        self.begin_recording(name).await?;
        Ok(format!("recording {name}{warning}"))
    }

    /// Saves a recording that was never stopped. It may be half done, so it replaces no finished one.
    pub(super) fn rescue_recording(&mut self) -> Option<String> {
        let store = Store::new(self);
        let recorder = self.recorder.as_mut()?;
        let name = recorder.name.clone();
        recorder.name = store.name_for_unfinished(&name);
        let fate = self.stop_recording(&store).unwrap_or_else(|error| error.to_string());
        Some(format!("{name} was still being recorded; {fate}"))
    }

    /// If the file cannot be written, the recording goes on, so that nothing is lost.
    fn stop_recording(&mut self, store: &Store) -> Result<String> {
        let recorder = self.recorder.as_ref().ok_or(RecordingError::NotUnderWay)?;
        let (recording, content, passwords) = recorder.so_far(&self.secrets);
        let mut lines = vec![if recording.steps.is_empty() {
            "nothing was recorded, so nothing was saved".into()
        } else {
            let path = store.save(&recorder.name, &content, &passwords)?;
            format!("saved {} to {}", count(recording.steps.len(), "step"), path.display())
        }];
        lines.extend(recorder.omitted.iter().map(|what| format!("note: {what} cannot be recorded, and was left out")));
        let masked = recording.steps.iter().zip(1..).filter(|(step, _)| step.sends_a_mask());
        let masked = list(masked.map(|(_, number)| format!("step {number}")), 10, "step");
        if !masked.is_empty() {
            lines.push(format!("note: a replay would send a mask as it stands; put a {{{{name}}}} for it in {masked}"));
        }
        self.recorder.take().and_then(|recorder| recorder.backup).into_iter().for_each(Backup::discard);
        Ok(lines.join("\n"))
    }
}

/// A recording in a line a step.
fn outline(Loaded { path, recording }: &Loaded) -> String {
    let mut lines = vec![path.display().to_string()];
    let parameter = |name: String| match recording.values.get(&name).filter(|_| !recording.secrets.contains(&name)) {
        Some(value) => format!("{name}={}", quote(value, 40)),
        None => name,
    };
    let parameters = list(recording.parameters().into_iter().map(parameter), MAX_SHOWN, "other");
    lines.extend((!parameters.is_empty()).then(|| format!("values: {parameters}")));
    lines.extend(recording.steps.iter().zip(1..=MAX_SHOWN).map(|(step, number)| format!("{number}. {step}")));
    let rest = recording.steps.len().saturating_sub(MAX_SHOWN);
    lines.extend((rest > 0).then(|| format!("[more: {}]", count(rest, "step"))));
    lines.join("\n")
}

/// A flow's own numbering of tabs, since the session's numbers differ at each run. The one that it began in is 1.
struct Tabs {
    /// The session's number of each.
    numbers: Vec<u32>,
    /// The first number that has not been seen.
    unseen: u32,
}

impl Tabs {
    async fn of(context: &Context) -> Result<Self> {
        Ok(Self { numbers: vec![context.current().await?.number()], unseen: context.numbering().upcoming() })
    }

    /// The session's numbers, with those of the tabs that have opened meanwhile.
    fn numbers(&mut self, context: &Context) -> &mut Vec<u32> {
        let next = context.numbering().upcoming();
        self.numbers.extend(std::mem::replace(&mut self.unseen, next)..next);
        &mut self.numbers
    }
}
