//! The command line: the MCP server, every tool as a command, and set-up.

mod arguments;
mod doctor;
mod examples;
mod export;
mod init;
mod outputs;
mod plugin;
mod progress;
mod report;
mod script;
mod session;
mod settings;
mod suite;
mod tool_request;
#[cfg(windows)]
mod windows;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, io};

use self::arguments::{Invocation, Mode};
use self::progress::Bar;
use self::report::{Fault, Report};
use self::session::Client;
use self::suite::Suite;
use self::tool_request::Task;
use crate::mcp::{self, HttpOptions, HttpServer};
use crate::{Command, Config, Engine};

/// How long a browser gets to close in good order.
const GRACE: Duration = Duration::from_secs(10);

/// Runs the program on the arguments of this process.
pub fn main() -> ExitCode {
    #[cfg(windows)]
    windows::keep_standard_streams();
    let invocation = match Invocation::parse(env::args_os()) {
        Ok(invocation) => invocation,
        Err(error) if error.use_stderr() && env::args_os().any(|argument| argument == "--json") => {
            return Report::from(Fault::from(error)).print(true);
        }
        Err(error) => error.exit(),
    };
    crate::logs::start(invocation.settings.config.all_secrets());

    let as_json = invocation.json;
    let report = tokio::runtime::Runtime::new().map_err(Fault::from).and_then(|runtime| {
        let report = runtime.block_on(run(invocation));
        // A read of stdin that is under way would hold up an orderly shutdown for ever.
        runtime.shutdown_timeout(Duration::from_millis(200));
        report
    });
    report.unwrap_or_else(Report::from).print(as_json)
}

async fn run(invocation: Invocation) -> Result<Report, Fault> {
    let config = invocation.settings.config.clone();
    match &invocation.mode {
        Mode::Serve(http) => {
            if http.address.is_none() {
                config.check()?;
            }
            let serve = async |engine: &Engine| serve(engine.clone(), &config, http.clone()).await;
            match with_engine(Engine::new(config.clone()), serve).await {
                // For a server, that is the usual way to end.
                Err(Fault::Interrupted) => Ok(Report::default()),
                ended => ended,
            }
        }
        Mode::Tool(command) => {
            let outputs = invocation.outputs(command);
            let command = script::read_argument(command.clone())?;
            outputs.write(run_tool(&invocation, command).await.unwrap_or_else(Report::from))
        }
        Mode::Export(export) => Ok(Report::text(export.run(&Engine::new(config)).await?)),
        Mode::SaveState { file } => run_task(&invocation, Task::SaveState(file.clone())).await,
        Mode::Plugin(command) => command.clone().run(&invocation).await,
        Mode::Close => Client::new(&invocation)?.close().await,
        Mode::Session => session::host(&invocation).await,
        Mode::Init { client } => {
            config.check()?;
            let launch = init::Launch::here()?.inheriting(invocation.settings.variables());
            let launch = launch.with_settings(invocation.settings.typed(), &config, &config.all_secrets())?;
            Ok(Report::text(init::run(*client, &launch, &init::UserFiles::here())?))
        }
        Mode::Doctor => {
            with_engine(Engine::new(config.clone()), async |engine| doctor::run(engine, &config).await).await
        }
        Mode::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut arguments::grammar(), "kashsearch", &mut script);
            Ok(Report::text(String::from_utf8_lossy(&script)))
        }
    }
}

async fn run_tool(invocation: &Invocation, command: Command) -> Result<Report, Fault> {
    match Suite::of(invocation, &command)? {
        Some(suite) => {
            with_engine(Engine::new(invocation.settings.config.clone()), async |engine| suite.run(engine).await).await
        }
        None => run_task(invocation, invocation.task(command)?).await,
    }
}

async fn run_task(invocation: &Invocation, task: Task) -> Result<Report, Fault> {
    let request = invocation.tool_request(task)?;
    let bar = Bar::new();
    if invocation.once {
        let config = &invocation.settings.config;
        let (engine, updates) = Engine::new(config.clone()).with_progress();
        let run = async |engine: &Engine| Ok(updates.during(request.run(engine, config), |it| bar.show(it)).await);
        with_engine(engine, run).await
    } else {
        Client::new(invocation)?.send(request, &bar).await
    }
}

async fn serve(engine: Engine, config: &Config, http: HttpOptions) -> Result<Report, Fault> {
    let warn = || config.sandbox_warning().inspect(|warning| _ = writeln!(io::stderr(), "warning: {warning}"));
    if http.address.is_none() {
        warn();
        mcp::serve_stdio(engine).await?;
    } else {
        let server = HttpServer::bind(engine, http).await?;
        let token = server.made_token().map(|token| format!("KASHSEARCH_HTTP_TOKEN={token}\n"));
        writeln!(io::stderr(), "{}listening on {}", token.unwrap_or_default(), server.url())?;
        warn();
        server.serve().await?;
    }
    Ok(Report::default())
}

/// Does `work` unless the process is told to stop, and then closes the browser, which saves a profile.
async fn with_engine(
    engine: Engine,
    work: impl AsyncFnOnce(&Engine) -> Result<Report, Fault>,
) -> Result<Report, Fault> {
    let report = tokio::select! {
        biased;
        stop = told_to_stop() => Err(stop.map_or_else(Fault::from, |()| Fault::Interrupted)),
        report = work(&engine) => report,
    };
    let _ = tokio::time::timeout(GRACE, engine.close()).await;
    report
}

#[cfg(unix)]
async fn told_to_stop() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
use tokio::signal::ctrl_c as told_to_stop;
