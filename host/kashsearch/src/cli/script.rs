//! The argument of `kashsearch run`, which may also be a file, stdin or an action's name.

use std::fs::File;
use std::io::{self, Read};

use kashsearch_text::values::MAX_VALUE_BYTES;

use crate::{Command, Error, Result};

/// `command` with the script that its argument stands for. A lone path or name would do nothing as JavaScript.
pub(super) fn read_argument(mut command: Command) -> Result<Command> {
    let Command::Run { script: script @ Some(_), action, .. } = &mut command else { return Ok(command) };
    let argument = script.take().unwrap_or_default();
    let is_made_of = |more: &str| argument.chars().all(|c| c.is_alphanumeric() || more.contains(c));
    let is_file = std::path::Path::new(&argument).is_file();
    if argument == "-" {
        *script = Some(read("stdin", Ok(io::stdin()))?);
    } else if argument.to_lowercase().ends_with(".js") && (is_file || is_made_of("-_./\\:~")) {
        *script = Some(read(&argument, File::open(&argument))?);
    } else if action.is_none() && is_made_of("-_.") {
        *action = Some(argument);
    } else {
        *script = Some(argument);
    }
    Ok(command)
}

fn read(name: &str, source: io::Result<impl Read>) -> Result<String> {
    let unreadable =
        |cause: &dyn ToString| Error::Arguments(format!("cannot read a script from {name}: {}", cause.to_string()));
    let mut bytes = Vec::new();
    source.and_then(|it| it.take(MAX_VALUE_BYTES as u64 + 1).read_to_end(&mut bytes)).map_err(|it| unreadable(&it))?;
    if bytes.len() > MAX_VALUE_BYTES {
        return Err(Error::ScriptTooLong);
    }
    match String::from_utf8(bytes).map_err(|_| unreadable(&"it is not UTF-8 text"))?.trim_start_matches('\u{feff}') {
        script if script.trim().is_empty() => Err(unreadable(&"it is empty")),
        script => Ok(script.into()),
    }
}
