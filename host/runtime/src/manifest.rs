//! What a plugin says of itself: TOML in its folder, JSON in its binary.

use std::fmt;
use std::str::FromStr;

use kashsearch_resolve::{Builtin, Placement};
use kashsearch_text::{clip, fold, squash};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_NAME: usize = 40;
const MAX_DESCRIPTION: usize = 200;
const MAX_KEYWORDS: usize = 32;

/// What a plugin can be. One plugin may be both.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// It turns a page into data.
    Extractor,
    /// It finds the element that a target means.
    Stage,
}

impl Kind {
    /// Its name in manifests, and that of its interface in `wit/`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Extractor => "extractor",
            Self::Stage => "stage",
        }
    }
}

impl FromStr for Kind {
    type Err = ManifestError;

    fn from_str(name: &str) -> Result<Self, ManifestError> {
        let known = [Self::Extractor, Self::Stage].into_iter().find(|kind| kind.as_str() == fold(name));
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
        "unknown key `{0}`; there are name, description, wasm, keywords in [extractor], before or after in [stage]"
    )]
    UnknownKey(String),
    /// The name is not fit for files and replies.
    #[error("{0:?} is no name: use up to {MAX_NAME} lower-case letters, digits, - and _, starting with a letter")]
    BadName(String),
    /// A stage would pass for a built-in one in replies.
    #[error("{0} is the name of a built-in stage; choose another")]
    ReservedName(String),
    /// It is neither an extractor nor a stage.
    #[error("it needs an [extractor] or a [stage] section")]
    NoKind,
    /// A word names no kind of plugin.
    #[error("a plugin is an extractor or a stage")]
    UnknownKind,
    /// A keyword could never match, or there are too many.
    #[error("give up to {MAX_KEYWORDS} keywords, each a word or phrase of up to {MAX_NAME} characters")]
    BadKeywords,
    /// A stage does not say when it runs.
    #[error("[stage] needs either `before` or `after`, set to id, exact, semantic, spatial or fuzzy")]
    BadPlacement,
}

/// A valid manifest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Manifest {
    fields: Fields,
    placement: Option<Placement>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Fields {
    name: String,
    #[serde(default)]
    description: String,
    extractor: Option<ExtractorFields>,
    stage: Option<StageFields>,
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
        match unknown_key(written, &serde_json::json!(fields)) {
            Some(key) => Err(ManifestError::UnknownKey(key.to_owned())),
            None => Self::validate(fields),
        }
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
        match placement {
            None if fields.extractor.is_none() => Err(ManifestError::NoKind),
            Some(_) if Builtin::named(&fields.name).is_some() => Err(ManifestError::ReservedName(fields.name)),
            _ => Ok(Self { fields, placement }),
        }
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

    /// What it is: one kind or both.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        self.keywords().map(|_| Kind::Extractor).into_iter().chain(self.placement.map(|_| Kind::Stage))
    }

    /// Whether it is of that kind.
    pub fn is(&self, kind: Kind) -> bool {
        self.kinds().any(|own| own == kind)
    }
}

/// What the plugin is and does: `extractor for job, vacancy: every job advert`.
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
        f.write_str(&Vec::from_iter(extractor.into_iter().chain(stage)).join(" and "))?;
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
    fn faults_are_named() {
        use ManifestError::*;
        for (written, error) in [
            (json!({ "name": "../jobs", "extractor": {} }), BadName("../jobs".into())),
            (json!({ "name": "jobs" }), NoKind),
            (json!({ "name": "jobs", "extractor": { "keywords": ["!"] } }), BadKeywords),
            (json!({ "name": "jobs", "stage": { "after": "lunch" } }), BadPlacement),
            (json!({ "name": "jobs", "stage": { "after": "id", "before": "exact" } }), BadPlacement),
            (json!({ "name": "exact", "stage": { "after": "id" } }), ReservedName("exact".into())),
            (json!({ "extractor": {} }), Syntax("missing field `name`".into())),
        ] {
            assert_eq!(Manifest::from_written(&written), Err(error));
        }
    }
}
