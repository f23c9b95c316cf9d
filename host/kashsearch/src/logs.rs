//! What the program writes to stderr, kept free of secrets and of what is typed.

use std::io::{self, Write};

use kashsearch_page::secrets::Secrets;
use tracing::{Level, Metadata};
use tracing_subscriber::filter::{EnvFilter, filter_fn};
use tracing_subscriber::prelude::*;

/// Logs at the level of `KASHSEARCH_LOG`.
pub(crate) fn start(secrets: Secrets) {
    let lines = tracing_subscriber::fmt::layer().with_writer(move || Redacting(secrets.clone()));
    tracing_subscriber::registry()
        .with(EnvFilter::from_env("KASHSEARCH_LOG"))
        .with(filter_fn(is_safe))
        .with(lines)
        .init();
    // A formatted message may quote the text that it failed on, such as an intent with a password.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let message = panic.payload().downcast_ref::<&str>().unwrap_or(&"its message is withheld");
        let _ = writeln!(io::stderr(), "kashsearch panicked at {place}: {message}");
    }));
}

/// Libraries trace whole messages, which hold a password before anything can know it for one.
fn is_safe(event: &Metadata<'_>) -> bool {
    event.target().starts_with("kashsearch") || *event.level() <= Level::WARN
}

/// Takes one whole event at each write.
struct Redacting(Secrets);

impl Write for Redacting {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        io::stderr().write_all(self.0.redact(&String::from_utf8_lossy(event)).as_bytes()).map(|()| event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
