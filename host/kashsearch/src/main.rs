//! The `kashsearch` program.

mod cli {
    pub mod plugin;
}

use clap::{Parser, Subcommand};
use kashsearch::mcp::{HttpOptions, HttpServer};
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
    /// Serve MCP on stdin and stdout, or over HTTP.
    Serve(HttpOptions),
    #[command(subcommand)]
    Plugin(cli::plugin::PluginCommand),
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Arguments { config, mode } = Arguments::parse();
    let filter = tracing_subscriber::EnvFilter::from_env("KASHSEARCH_LOG");
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    match mode {
        Mode::Serve(http) => serve(config, http).await,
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

#[expect(clippy::print_stderr, reason = "whoever starts the server has to learn where it is")]
async fn serve(config: Config, http: HttpOptions) -> Result<(), Box<dyn std::error::Error>> {
    if http.address.is_none() {
        config.check()?;
        return Ok(kashsearch::mcp::serve_stdio(Engine::new(config)).await?);
    }
    let server = HttpServer::bind(Engine::new(config), http).await?;
    if let Some(token) = server.made_token() {
        eprintln!("KASHSEARCH_HTTP_TOKEN={token}");
    }
    eprintln!("listening on {}", server.url());
    Ok(server.serve().await?)
}
