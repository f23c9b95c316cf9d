//! `plugin test`: a plugin on saved pages, each at its real address and with no network.
//!
//! A case is `NAME.html` and `NAME.json`, which holds the page's `url`, the call, and the `expected` result.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use kashsearch_runtime::{Kind, Plugin};
use kashsearch_text::values::Values;
use kashsearch_text::{clip, count};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PluginError, compiling, trying};
use crate::cli::report::{Fault, Report, Status};
use crate::cli::with_engine;
use crate::{Config, Engine, Trial};

#[derive(Debug, Clone, clap::Args)]
pub(crate) struct TestArguments {
    /// The plugin.
    file: PathBuf,
    /// The folder of NAME.html and NAME.json [default: tests, beside the plugin].
    dir: Option<PathBuf>,
    /// Write each result into its case as the expected one.
    #[arg(long)]
    update: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    what: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    /// `null` is a result like any other: the plugin declines.
    #[serde(default, deserialize_with = "present")]
    expected: Option<Value>,
}

fn present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

impl TestArguments {
    pub(super) async fn run(self, config: &Config) -> Result<Report, Fault> {
        let folder = self.dir.clone().unwrap_or_else(|| self.file.with_file_name("tests"));
        let pages = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut pages =
            Vec::from_iter(pages.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html"))));
        pages.sort();
        if pages.is_empty() {
            return Err(PluginError::NoCases(folder).into());
        }
        let plugin = compiling(trying::load(&config.sandbox(), &self.file, &Values::default())).await?;
        let test_all = async |engine: &Engine| {
            let (mut lines, mut failures) = (Vec::new(), 0);
            for page in &pages {
                let name = page.file_stem().unwrap_or_default().display();
                let verdict = self.test(engine, &plugin, page).await;
                failures += usize::from(verdict.is_err());
                lines.push(verdict.map_or_else(|why| format!("FAIL {name}: {why}"), |word| format!("{word} {name}")));
            }
            lines.push(format!("{}, {failures} failed", count(pages.len(), "case")));
            let (status, kind) =
                if failures == 0 { (Status::Success, None) } else { (Status::Failed, Some("assertion")) };
            Ok(Report { status, kind: kind.map(String::from), ..Report::text(lines.join("\n")) })
        };
        with_engine(Engine::offline(config), test_all).await
    }

    /// A word for a case that went well, or why it did not.
    async fn test(&self, engine: &Engine, plugin: &Plugin, page: &Path) -> Result<&'static str, String> {
        let path = page.with_extension("json");
        let advice = |cause| format!(r#"{cause}; it must hold at least {{"url": "THE PAGE'S ADDRESS"}}"#);
        let case = read(&path).and_then(|text| serde_json::from_str(&text).map_err(|error| at(&path, &error)));
        let mut case: Case = case.map_err(advice)?;
        let trial = match (&case.target, &case.what) {
            (Some(target), None) => Trial::Resolve(target.clone()),
            (None, what) if plugin.manifest().is(Kind::Extractor) => {
                Trial::Extract(what.clone().unwrap_or(plugin.manifest().name().into()))
            }
            _ => return Err(at(&path, &"give `what` for an extractor, or `target` for a stage")),
        };
        let result = engine.test_plugin(plugin, &case.url, read(page)?, trial).await;
        let result = result.map_err(|error| engine.reply(&Err(error)).text)?;
        match case.expected.as_ref().map(|expected| difference("result", expected, &result)) {
            Some(None) => Ok("ok"),
            _ if self.update => {
                case.expected = Some(result);
                let json = format!("{:#}\n", serde_json::json!(case));
                fs::write(&path, json).map(|()| "updated").map_err(|error| at(&path, &error))
            }
            Some(Some(difference)) => Err(difference),
            None => Err("nothing is expected yet; --update writes the result".into()),
        }
    }
}

fn read(path: &Path) -> Result<String, String> {
    Ok(fs::read_to_string(path).map_err(|error| at(path, &error))?.trim_start_matches('\u{feff}').into())
}

fn at(path: &Path, cause: &dyn fmt::Display) -> String {
    format!("{}: {cause}", path.display())
}

/// The first place where `actual`, which is at `path`, is not as `expected`.
fn difference(path: &str, expected: &Value, actual: &Value) -> Option<String> {
    match (expected, actual) {
        (Value::Array(expected), Value::Array(actual)) => {
            let mut pairs = expected.iter().zip(actual).enumerate();
            pairs.find_map(|(index, (a, b))| difference(&format!("{path}[{index}]"), a, b)).or_else(|| {
                let (wanted, found) = (expected.len(), actual.len());
                (wanted != found).then(|| format!("{path} has {}, not {wanted}", count(found, "item")))
            })
        }
        (Value::Object(expected), Value::Object(actual)) => {
            expected.keys().chain(actual.keys()).find_map(|key| match (expected.get(key), actual.get(key)) {
                (Some(a), Some(b)) => difference(&format!("{path}.{key}"), a, b),
                (Some(_), None) => Some(format!("{path}.{key} is missing")),
                (None, _) => Some(format!("{path}.{key} is not expected")),
            })
        }
        (Value::Number(a), Value::Number(b)) if a.as_f64() == b.as_f64() => None,
        _ => (expected != actual)
            .then(|| format!("{path} is {}, not {}", clip(&actual.to_string(), 200), clip(&expected.to_string(), 200))),
    }
}
