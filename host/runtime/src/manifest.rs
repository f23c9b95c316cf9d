//! What a plugin says of itself: TOML in its folder and JSON in its binary, or the default export of its JavaScript.

mod action;
mod params;
pub(crate) mod settings;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use kashsearch_page::site::Site;
use kashsearch_resolve::{Builtin, Placement};
use kashsearch_text::escape::quote;
use kashsearch_text::values::Values;
use kashsearch_text::{clip, fold, squash};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use self::action::ActionFields;
pub use self::action::{Access, Action};
pub use self::params::{BadValue, Params};
use self::settings::Settings;

const MAX_NAME: usize = 40;
const MAX_DESCRIPTION: usize = 200;
const MAX_KEYWORDS: usize = 32;
/// What the names of a page's own actions begin with.
const PAGE: &str = "page";

/// What a plugin can be. One plugin may be several.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// It turns a page into data.
    Extractor,
    /// It finds the element that a target means.
    Stage,
    /// It does named jobs in the browser.
    Action,
}

impl Kind {
    /// Its name, which is that of its interface in `wit/`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Extractor => "extractor",
            Self::Stage => "stage",
            Self::Action => "action",
        }
    }

    /// The section of `plugin.toml` that announces it.
    pub(crate) fn section(self) -> &'static str {
        if self == Self::Action { "actions" } else { self.as_str() }
    }
}

impl FromStr for Kind {
    type Err = ManifestError;

    fn from_str(name: &str) -> Result<Self, ManifestError> {
        let known = [Self::Extractor, Self::Stage, Self::Action].into_iter().find(|kind| kind.as_str() == fold(name));
        known.ok_or(ManifestError::UnknownKind)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Why a manifest is not valid.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ManifestError {
    /// It cannot be parsed, or a field is missing or of the wrong type.
    #[error("{0}")]
    Syntax(String),
    /// It has a key that means nothing there.
    #[error(
        "unknown key `{0}`; there are name, description, version, sites and settings, keywords for an extractor, before or after for a stage, and description, params and access for each of actions"
    )]
    UnknownKey(String),
    /// The name is not fit for files and replies.
    #[error("{0:?} is no name: use up to {MAX_NAME} lower-case letters, digits, - and _, starting with a letter")]
    BadName(String),
    /// A stage would pass for a built-in one in replies, or an action for a page's.
    #[error("{0} is the name of something built in; choose another")]
    ReservedName(String),
    /// It is of no kind.
    #[error("it needs an extractor, a stage or an action")]
    NoKind,
    /// A word names no kind of plugin.
    #[error("a plugin is an extractor, a stage or an action")]
    UnknownKind,
    /// One of its sites is none.
    #[error("{site} is no site: {reason}")]
    BadSite {
        /// The site, quoted.
        site: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// It has actions, and does not say where they may go.
    #[error("a plugin with actions needs `sites`, such as [\"example.com\"]")]
    NoSites,
    /// An action is described wrongly.
    #[error("in the action {name}, {fault}")]
    BadAction {
        /// Its name.
        name: String,
        /// What is wrong.
        fault: String,
    },
    /// A setting does not exist, or has a value of the wrong type.
    #[error("{0}")]
    BadSetting(String),
    /// A keyword could never match, or there are too many.
    #[error("give up to {MAX_KEYWORDS} keywords, each a word or phrase of up to {MAX_NAME} characters")]
    BadKeywords,
    /// A stage does not say when it runs.
    #[error("a stage needs either `before` or `after`, set to id, exact, semantic, spatial or fuzzy")]
    BadPlacement,
}

/// A valid manifest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Manifest {
    fields: Fields,
    placement: Option<Placement>,
    actions: Vec<Action>,
    /// The settings in force, and the sites with those filled in.
    settings: Settings,
    sites: Vec<Site>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Fields {
    name: String,
    #[serde(default)]
    description: String,
    version: Option<String>,
    #[serde(default)]
    sites: Vec<String>,
    #[serde(default)]
    settings: Settings,
    extractor: Option<ExtractorFields>,
    stage: Option<StageFields>,
    #[serde(default)]
    actions: BTreeMap<String, ActionFields>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct ExtractorFields {
    #[serde(default)]
    keywords: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct StageFields {
    before: Option<String>,
    after: Option<String>,
}

impl Manifest {
    /// The manifest in a binary. Unknown keys are passed over, since a later version may add some.
    pub(crate) fn from_json(json: &[u8]) -> Result<Self, ManifestError> {
        Self::validate(serde_json::from_slice(json).map_err(syntax)?)
    }

    /// The manifest that an author wrote. An unknown key is most likely a slip.
    pub(crate) fn from_written(written: &Value) -> Result<Self, ManifestError> {
        let fields = Fields::deserialize(written).map_err(syntax)?;
        if let Some(key) = unknown_key(written, &serde_json::json!(fields)) {
            return Err(ManifestError::UnknownKey(clip(key, MAX_NAME).into()));
        }
        let manifest = Self::validate(fields)?;
        match manifest.actions.iter().find_map(|action| Some((action, action.params.unknown_key()?))) {
            Some((action, key)) => {
                let fault = format!("a parameter has the unknown key {}", quote(key, MAX_NAME));
                Err(ManifestError::BadAction { name: action.name.clone(), fault })
            }
            None => Ok(manifest),
        }
    }

    /// The same manifest, with the `chosen` values in place of the defaults of its settings.
    pub(crate) fn with_settings(mut self, chosen: &Settings) -> Result<Self, ManifestError> {
        self.settings = settings::merge(&self.fields.settings, chosen)?;
        let values = settings::as_values(&self.settings);
        let site =
            |text: String| text.parse().map_err(|reason| ManifestError::BadSite { site: quote(&text, 80), reason });
        self.sites = self.fields.sites.iter().map(|written| site(values.fill(written))).collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// Settings as they were `typed` on a command line, each in the type of its default.
    pub(crate) fn parse_settings(&self, typed: &Values) -> Settings {
        settings::parse(typed, &self.fields.settings)
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::json!(self.fields).to_string()
    }

    fn validate(mut fields: Fields) -> Result<Self, ManifestError> {
        check_name(&fields.name)?;
        fields.description = clip(&squash(&fields.description), MAX_DESCRIPTION).into_owned();
        if let Some(ExtractorFields { keywords }) = &mut fields.extractor {
            keywords.iter_mut().for_each(|keyword| *keyword = fold(keyword));
            if keywords.len() > MAX_KEYWORDS || keywords.iter().any(|it| !(1..=MAX_NAME).contains(&it.chars().count()))
            {
                return Err(ManifestError::BadKeywords);
            }
        }
        let placement = fields.stage.as_ref().map(StageFields::placement).transpose()?;
        fields.version = fields.version.map(|version| clip(&squash(&version), MAX_NAME).into_owned());
        let actions = fields.actions.iter().map(|(name, action)| action.validate(name));
        let actions = actions.collect::<Result<Vec<_>, _>>()?;
        let is_reserved = (placement.is_some() && Builtin::named(&fields.name).is_some())
            || (!actions.is_empty() && fields.name == PAGE);
        if is_reserved {
            return Err(ManifestError::ReservedName(fields.name));
        }
        if !actions.is_empty() && fields.sites.is_empty() {
            return Err(ManifestError::NoSites);
        }
        let manifest = Self { fields, placement, actions, settings: Settings::new(), sites: Vec::new() };
        manifest.kinds().next().ok_or(ManifestError::NoKind)?;
        manifest.with_settings(&Settings::new())
    }

    /// What replies and commands call the plugin.
    pub fn name(&self) -> &str {
        &self.fields.name
    }

    /// What it does, on one line.
    pub fn description(&self) -> &str {
        &self.fields.description
    }

    /// The words that call for its extractor, besides its name; none if it has no extractor.
    pub fn keywords(&self) -> Option<&[String]> {
        self.fields.extractor.as_ref().map(|extractor| &*extractor.keywords)
    }

    /// When its stage runs; none if it has no stage.
    pub fn placement(&self) -> Option<Placement> {
        self.placement
    }

    /// The jobs that it offers.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// Where it is consulted, and all that its actions can reach. A plugin that has none is for every site.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// Whether it is to be consulted on the page at `address`.
    pub fn is_for(&self, address: &str) -> bool {
        self.sites.is_empty() || Url::parse(address).is_ok_and(|url| self.sites.iter().any(|site| site.covers(&url)))
    }

    /// Its settings as they are in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What it is: one kind or several.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        let (extractor, stage) = (self.keywords().map(|_| Kind::Extractor), self.placement.map(|_| Kind::Stage));
        [extractor, stage, self.actions.first().map(|_| Kind::Action)].into_iter().flatten()
    }

    /// Whether it is of that kind.
    pub fn is(&self, kind: Kind) -> bool {
        self.kinds().any(|own| own == kind)
    }
}

/// What the plugin is and does: `extractor for job and action apply (write) on https://jobs.test: job adverts`.
impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extractor = self.keywords().map(|keywords| match keywords {
            [] => "extractor".to_owned(),
            _ => format!("extractor for {}", keywords.join(", ")),
        });
        let stage = self.placement.map(|placement| match placement {
            Placement::Before(stage) => format!("stage before {}", stage.as_str()),
            Placement::After(stage) => format!("stage after {}", stage.as_str()),
        });
        let action =
            |it: &Action| format!("{} ({})", it.name, if it.access == Access::Write { "write" } else { "read" });
        let actions = match &*self.actions {
            [] => None,
            [only] => Some(format!("action {}", action(only))),
            all => Some(format!("actions {}", Vec::from_iter(all.iter().map(action)).join(", "))),
        };
        self.fields.version.iter().try_for_each(|version| write!(f, "version {version}, "))?;
        f.write_str(&Vec::from_iter([extractor, stage, actions].into_iter().flatten()).join(" and "))?;
        if !self.sites.is_empty() {
            write!(f, " on {}", Vec::from_iter(self.sites.iter().map(Site::to_string)).join(", "))?;
        }
        match self.description() {
            "" => Ok(()),
            description => write!(f, ": {description}"),
        }
    }
}

impl StageFields {
    fn placement(&self) -> Result<Placement, ManifestError> {
        let stage = |name: &str| Builtin::named(&fold(name)).ok_or(ManifestError::BadPlacement);
        match (&self.before, &self.after) {
            (Some(name), None) => stage(name).map(Placement::Before),
            (None, Some(name)) => stage(name).map(Placement::After),
            _ => Err(ManifestError::BadPlacement),
        }
    }
}

/// A name goes into paths, source code and replies as it is, so it holds nothing that means anything there.
pub(crate) fn check_name(name: &str) -> Result<(), ManifestError> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '_');
    if name.len() <= MAX_NAME && name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_plain) {
        Ok(())
    } else {
        Err(ManifestError::BadName(clip(name, MAX_NAME + 1).into_owned()))
    }
}

fn unknown_key<'a>(written: &'a Value, known: &Value) -> Option<&'a str> {
    written.as_object()?.iter().find_map(|(key, value)| match known.get(key) {
        Some(known) => unknown_key(value, known),
        None => Some(key),
    })
}

fn syntax(error: serde_json::Error) -> ManifestError {
    ManifestError::Syntax(clip(&error.to_string(), MAX_DESCRIPTION).into_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_written_survives_the_binary() {
        let written = json!({
            "name": "jobs",
            "description": "every\n  advert",
            "extractor": { "keywords": [" Open Vacancy "] },
            "stage": { "before": "Fuzzy" },
        });
        let manifest = Manifest::from_written(&written).unwrap();
        assert_eq!(manifest.to_string(), "extractor for open vacancy and stage before fuzzy: every advert");
        assert_eq!(Manifest::from_json(manifest.to_json().as_bytes()), Ok(manifest));
    }

    #[test]
    fn an_unknown_key_is_a_slip_only_where_it_is_written() {
        let written = json!({ "name": "jobs", "extractor": { "keyword": ["job"] } });
        assert_eq!(Manifest::from_written(&written), Err(ManifestError::UnknownKey("keyword".into())));
        assert!(Manifest::from_json(written.to_string().as_bytes()).is_ok());
    }

    #[test]
    fn a_setting_can_choose_the_site() {
        let written = json!({
            "name": "desk",
            "version": "1.2",
            "sites": ["{{site}}/tickets"],
            "settings": { "site": "desk.test", "rows": 20 },
            "actions": { "list": {}, "close": { "access": "write", "params": { "id": "its number" } } },
        });
        let manifest = Manifest::from_written(&written).unwrap();
        let choose = |pair| manifest.clone().with_settings(&manifest.parse_settings(&Values::parse([pair]).unwrap()));
        assert_eq!(
            choose("site=localhost:3000/").unwrap().to_string(),
            "version 1.2, actions close (write), list (read) on http://localhost:3000/tickets"
        );
        assert_eq!(json!(choose("rows=5").unwrap().settings()), json!({ "site": "desk.test", "rows": 5 }));
        assert_eq!(choose("rows=all").unwrap_err().to_string(), r#"the setting "rows" must be a number"#);
        assert_eq!(choose("row=5").unwrap_err().to_string(), r#"there is no setting "row"; it has site | rows"#);
    }

    #[test]
    fn faults_are_named() {
        use ManifestError::*;
        for (written, error) in [
            (json!({ "name": "../jobs", "extractor": {} }), BadName("../jobs".into())),
            (json!({ "name": "jobs" }), NoKind),
            (json!({ "name": "jobs", "extractor": { "keywords": ["!"] } }), BadKeywords),
            (json!({ "name": "jobs", "stage": { "after": "lunch" } }), BadPlacement),
            (json!({ "name": "jobs", "stage": { "after": "id", "before": "exact" } }), BadPlacement),
            (json!({ "name": "exact", "stage": { "after": "id" } }), ReservedName("exact".into())),
            (json!({ "name": "jobs", "actions": { "go": {} } }), NoSites),
            (json!({ "name": "page", "actions": { "go": {} } }), ReservedName("page".into())),
            (json!({ "name": "jobs", "actions": { "go": { "acess": "write" } } }), UnknownKey("acess".into())),
            (json!({ "extractor": {} }), Syntax("missing field `name`".into())),
        ] {
            assert_eq!(Manifest::from_written(&written), Err(error));
        }
    }
}
