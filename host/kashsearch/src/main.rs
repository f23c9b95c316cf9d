//! The `kashsearch` program.

mod cli {
    pub mod plugin;
}

use clap::{Parser, Subcommand};
use kashsearch::{Config, Engine};

/// A browser for AI agents.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    config: Config,
    #[command(subcommand)]
    mode: Mode,
}

#[derive(Subcommand)]
enum Mode {
    /// Serve MCP on stdin and stdout.
    Serve,
    #[command(subcommand)]
    Plugin(cli::plugin::PluginCommand),
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Arguments { config, mode } = Arguments::parse();
    let filter = tracing_subscriber::EnvFilter::from_env("KASHSEARCH_LOG");
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    match mode {
        Mode::Serve => Ok(kashsearch::mcp::serve_stdio(Engine::new(config)).await?),
        #[expect(clippy::print_stdout, clippy::print_stderr, reason = "this is no server")]
        Mode::Plugin(command) => match command.run(config).await {
            Ok(text) => Ok(println!("{text}")),
            Err(error) => {
                eprintln!("error: {error}");
                std::process::exit(2)
            }
        },
    }
}
