//! The `kashsearch` program.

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
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Arguments { config, mode: Mode::Serve } = Arguments::parse();
    let filter = tracing_subscriber::EnvFilter::from_env("KASHSEARCH_LOG");
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    Ok(kashsearch::mcp::serve_stdio(Engine::new(config)).await?)
}
