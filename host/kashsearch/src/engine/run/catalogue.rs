//! The one list of actions: those of plugins, of recordings and of the page.

use std::collections::HashMap;
use std::time::SystemTime;

use kashsearch_browser::PageTool;
use kashsearch_language::action::Action as Verb;
use kashsearch_page::site::{Origin, with_scheme};
use kashsearch_recording::{Recording, StepKind};
use kashsearch_report::data::BUDGET;
use kashsearch_report::notice::Notice;
use kashsearch_runtime::{Access, Action, Manifest, Params};
use kashsearch_text::escape::{escape, quote};
use kashsearch_text::values::Values;
use kashsearch_text::{clip, count, list, tokens};
use serde_json::{Map, Value, json};
use url::Url;

use crate::engine::recordings::Store;
use crate::engine::session::Session;
use crate::{ActionError, Answer, Outcome, Result};

/// How many actions a view names.
const MAX_IN_VIEW: usize = 8;

/// An action that can be run.
#[derive(Clone)]
pub(super) struct Offer {
    /// What `run` calls it.
    pub name: String,
    pub source: Source,
    params: Params,
    /// What it does and where, already fit to show.
    description: String,
    /// Whether it is for the open page's site.
    is_here: bool,
}

#[derive(Clone)]
pub(super) enum Source {
    Plugin { plugin: String, action: String },
    Recording,
    Page(PageTool),
}

impl Offer {
    /// The caller's `name=text` pairs as its input.
    pub fn check(&self, values: &[String]) -> Result<Map<String, Value>> {
        let checked = self.params.check(&Values::parse(values)?);
        Ok(checked.map_err(|cause| ActionError::Values { cause, signature: self.signature() })?)
    }

    fn signature(&self) -> String {
        format!("{}{}", self.shown_name(), self.params)
    }

    fn shown_name(&self) -> String {
        escape(&clip(&self.name, 90))
    }

    fn of_plugin(manifest: &Manifest, action: &Action, page: &str) -> Self {
        let sites = list(manifest.sites().iter().map(ToString::to_string), 3, "site");
        let access = if action.access == Access::Write { "writes" } else { "reads" };
        Self {
            name: format!("{}.{}", manifest.name(), action.name),
            source: Source::Plugin { plugin: manifest.name().into(), action: action.name.clone() },
            params: action.params.clone(),
            description: format!("{} ({access} on {sites})", escape(&action.description)),
            is_here: manifest.is_for(page),
        }
    }

    fn of_page(tool: PageTool) -> Self {
        Self {
            name: format!("page.{}", tool.name),
            params: Params::of_schema(&tool.input_schema),
            description: format!("the page says {}", quote(&tool.description, 200)),
            source: Source::Page(tool),
            is_here: true,
        }
    }

    /// With the origin that the recording begins at.
    fn of_recording(name: &str, recording: &Recording, secrets: &[String]) -> (Self, Option<Origin>) {
        let address = recording.steps.iter().find_map(|step| match &step.kind {
            StepKind::Call { tool, arguments } if tool == "navigate" => arguments.get("url")?.as_str(),
            StepKind::Act(Verb::GoTo { url, .. }) => Some(url.template()),
            _ => None,
        });
        let origin = address.and_then(|address| Origin::try_from(&with_scheme(address).ok()?).ok());
        let mut names = recording.parameters();
        names.retain(|name| !secrets.iter().any(|secret| secret.eq_ignore_ascii_case(name)));
        let default = |name: &String| recording.values.get(name).filter(|_| !recording.secrets.contains(name));
        let schema = json!({
            "properties": Value::from_iter(names.iter().map(|name| (name, json!({ "default": default(name) })))),
            "required": Vec::from_iter(names.iter().filter(|name| !recording.values.contains_key(*name))),
        });
        let place = origin.as_ref().map(|origin| format!(" on {origin}")).unwrap_or_default();
        let description = format!("a recording of {}{place}", count(recording.steps.len(), "step"));
        let params = Params::of_schema(&schema);
        (Self { name: name.into(), source: Source::Recording, params, description, is_here: false }, origin)
    }
}

/// The action of `manifest` that has this name.
pub(super) fn action_of<'m>(manifest: &'m Manifest, name: &str) -> Result<(Offer, &'m Action), ActionError> {
    let offers = manifest.actions().iter().map(|action| (Offer::of_plugin(manifest, action, ""), action));
    offers.clone().find(|(offer, action)| action.name == name || offer.name == name).ok_or_else(|| {
        ActionError::Unknown { name: quote(name, 60), known: list(offers.map(|(offer, _)| offer.name), 20, "other") }
    })
}

/// What is known of each recording, so that a view need not read them all again.
#[derive(Default)]
pub(in crate::engine) struct RecordedActions(HashMap<String, Recorded>);

struct Recorded {
    /// The time and length of its file.
    stamp: Option<(SystemTime, u64)>,
    /// None if it cannot be read, which `replay` explains.
    action: Option<(Offer, Option<Origin>)>,
}

impl Session {
    /// The line of a view that names the actions for the page at `address`.
    pub(in crate::engine) fn actions_notice(&mut self, address: &str) -> Option<Notice> {
        // A plugin's action can run none of them, and is not to learn of them.
        if self.fence().is_some() {
            return None;
        }
        let here = self.offers(address).into_iter().filter(|offer| offer.is_here);
        let names = list(here.map(|offer| offer.shown_name()), MAX_IN_VIEW, "other");
        (!names.is_empty()).then_some(Notice::Actions(names))
    }

    pub(super) async fn describe_actions(&mut self) -> Result<Outcome> {
        let address = self.open_url().await.unwrap_or_default();
        let offers = self.offers(&address);
        let lines = Vec::from_iter(offers.iter().map(|offer| format!("{}: {}", offer.signature(), offer.description)));
        let ends = Vec::from_iter(1..=lines.len());
        let shown = ends.partition_point(|end| tokens::fits(&lines[..*end].join("\n"), BUDGET));
        let rest = list(offers[shown..].iter().map(Offer::shown_name), 100, "other");
        let mut lines = lines[..shown].to_vec();
        lines.extend((!rest.is_empty()).then(|| format!("[more: {rest}]")));
        let text = if lines.is_empty() {
            "no actions; plugins, recordings and pages offer them".into()
        } else {
            lines.join("\n")
        };
        Ok(Outcome {
            notices: self.extensions.take_news().await,
            ..Answer::Text(self.secrets.redact(&text).into()).into()
        })
    }

    pub(super) async fn find_action(&mut self, name: &str) -> Result<Offer> {
        let mut offers = self.offers("");
        if let Some(index) = offers.iter().position(|offer| offer.name == name) {
            return Ok(offers.swap_remove(index));
        }
        let names = list(offers.iter().map(Offer::shown_name), 20, "other");
        let known = Vec::from_iter([names].into_iter().chain(self.extensions.troubles()).filter(|it| !it.is_empty()));
        Err(ActionError::Unknown { name: quote(name, 60), known: known.join("\n") }.into())
    }

    /// Every action, those for the page at `address` first.
    fn offers(&mut self, address: &str) -> Vec<Offer> {
        let mut offers = Vec::new();
        for manifest in self.extensions.manifests() {
            offers.extend(manifest.actions().iter().map(|action| Offer::of_plugin(manifest, action, address)));
        }
        offers.extend(self.recorded_offers(Url::parse(address).ok().as_ref()));
        offers.extend(self.current_tab().iter().flat_map(|tab| tab.page_tools()).map(Offer::of_page));
        offers.sort_by_key(|offer| !offer.is_here);
        offers
    }

    fn recorded_offers(&mut self, page: Option<&Url>) -> Vec<Offer> {
        let (store, secrets) = (Store::new(self), self.secrets.names());
        let mut known = std::mem::take(&mut self.recorded_actions.0);
        let mut offers = Vec::new();
        for name in store.names() {
            let file = store.path(&name).ok().and_then(|path| path.metadata().ok());
            let stamp = file.and_then(|file| Some((file.modified().ok()?, file.len())));
            let recorded = known.remove(&name).filter(|known| known.stamp == stamp).unwrap_or_else(|| {
                let action = store.load(&name).ok().map(|it| Offer::of_recording(&name, &it.recording, &secrets));
                Recorded { stamp, action }
            });
            offers.extend(recorded.action.clone().map(|(offer, origin)| Offer {
                is_here: origin.zip(page).is_some_and(|(origin, page)| origin.covers(page)),
                ..offer
            }));
            self.recorded_actions.0.insert(name, recorded);
        }
        offers
    }
}
