//! Tries each thing that KashSearch depends on, and gives the fix for whatever is wrong.

use std::fs;
use std::path::Path;

use clap::ValueEnum;
use kashsearch_text::count;
use serde::Serialize;
use serde_json::json;

use super::init::{self, Client, Launch, UserFiles};
use super::plugin;
use super::report::{Fault, Report, Status};
use crate::{Answer, Command, Config, Engine};

#[derive(Serialize)]
struct Finding {
    subject: String,
    ok: bool,
    detail: String,
}

impl Finding {
    fn new(subject: impl Into<String>, result: Result<String, String>) -> Self {
        Self { subject: subject.into(), ok: result.is_ok(), detail: result.unwrap_or_else(|fault| fault) }
    }
}

pub(super) async fn run(engine: &Engine, config: &Config) -> Result<Report, Fault> {
    let mut findings = vec![Finding::new("home", home(&config.home()))];
    findings.push(match config.check() {
        Ok(()) => Finding::new("browser", browser(engine, config).await),
        Err(error) => Finding::new("settings", Err(engine.reply(&Err(error)).text)),
    });
    findings.extend(config.plugins.iter().filter(|folder| !folder.is_dir()).map(|folder| {
        Finding::new("plugins", Err(format!("{} is no folder\nMake it, or correct --plugins.", folder.display())))
    }));
    findings.extend(plugin::compiling(plugins(config)).await);
    findings.extend(clients(&Launch::here()?));

    let line = |it: &Finding| format!("{} {}: {}", if it.ok { "ok  " } else { "FAIL" }, it.subject, it.detail);
    let is_well = findings.iter().all(|finding| finding.ok);
    Ok(Report {
        status: if is_well { Status::Success } else { Status::Failed },
        text: findings.iter().map(|finding| line(finding).replace('\n', "\n     ")).collect::<Vec<_>>().join("\n"),
        data: json!(findings),
        kind: (!is_well).then(|| "doctor".into()),
        ..Report::default()
    })
}

fn home(folder: &Path) -> Result<String, String> {
    let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    let folder = folder.display().to_string();
    probe
        .map(|_| folder.clone())
        .map_err(|cause| format!("cannot write to {folder}: {cause}\nSet KASHSEARCH_HOME to a folder of yours."))
}

async fn browser(engine: &Engine, config: &Config) -> Result<String, String> {
    // A page that was opened in someone else's browser would stay there.
    let is_attached = config.cdp.is_some();
    let result =
        engine.run(if is_attached { Command::Tabs {} } else { Command::Navigate { url: "about:blank".into() } }).await;
    if result.is_err() {
        let fix = match (&config.cdp, &config.profile) {
            (Some(_), _) => "Start that browser, or leave --cdp out.",
            (_, Some(_)) => "Try without --profile; if that fails too, install Chrome or set KASHSEARCH_CHROME.",
            _ => "Install Chrome or Chromium, or point KASHSEARCH_CHROME at one that starts.",
        };
        return Err(format!("{}\n{fix}", engine.reply(&result).text));
    }
    if is_attached {
        return Ok("it lists its tabs".into());
    }
    let version = engine.run(Command::Inject { js: r"navigator.userAgent.match(/Chrome\/(\d+)/)[1]".into() }).await;
    let detail = match version.ok().and_then(|outcome| outcome.answer) {
        Some(Answer::Value(version)) => format!("version {} opens pages", version.trim_matches('"')),
        _ => "it opens pages".into(),
    };
    Ok(config.sandbox_warning().map_or(detail.clone(), |warning| format!("{detail}\nwarning: {warning}")))
}

async fn plugins(config: &Config) -> Vec<Finding> {
    let plugins = config.open_plugins();
    plugins.compile().await;
    let roster = plugins.roster().await;
    let (broken, sound): (Vec<_>, Vec<_>) = roster.entries().iter().partition(|entry| entry.problem().is_some());
    let fault = |entry| {
        format!("{}\nBuild it again with kashsearch plugin build, or delete the file.", plugin::describe(entry))
    };
    let faults = broken.into_iter().map(|entry| Finding::new("plugin", Err(fault(entry))));
    faults.chain([Finding::new("plugins", Ok(format!("{} ready", count(sound.len(), "plugin"))))]).collect()
}

fn clients(launch: &Launch) -> Vec<Finding> {
    let used = Client::value_variants().iter().filter(|client| client.is_used_in(&launch.project));
    let findings: Vec<_> = used.map(|used| client(*used, launch)).collect();
    if findings.is_empty() {
        return vec![Finding::new("clients", Ok("none is set up in this folder; kashsearch init does that".into()))];
    }
    findings
}

/// A client is set up if `init` would change nothing of the server's, and nothing of the person's stands in the way.
fn client(client: Client, launch: &Launch) -> Finding {
    let name = client.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
    let result = init::plan(client, launch).map_err(|error| error.to_string()).and_then(|(changes, server)| {
        if let Some(change) = changes.iter().find(|change| change.text.is_some()) {
            return Err(format!("{} does not start the server\nRun: kashsearch init --client {name}", change.file));
        }
        UserFiles::here().check(client, &launch.project, &server.name).map_err(|obstacle| obstacle.to_string())?;
        let state = match client {
            // The editors keep trust and their switches in databases of their own.
            Client::Cursor | Client::Vscode => "lists the server; only the editor shows whether it is switched on",
            Client::Claude | Client::Codex | Client::Gemini => "starts the server",
        };
        Ok(format!("{} {state}", changes[0].file))
    });
    Finding::new(name, result)
}
