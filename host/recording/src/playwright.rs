//! Writes a recording as a test for `@playwright/test`.
//!
//! Invariant: no step is left out or weakened in silence. One that cannot be expressed is an error.

mod code;
mod condition;
mod locator;
mod step;
#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeSet;

use kashsearch_text::list;

use self::code::{Constants, string};
use self::step::Writer;
use crate::Recording;

/// The functions that a test may need, each after its comment and before a blank line.
const HELPERS: &str = include_str!("playwright/helpers.ts");
const MAX_NAMED: usize = 10;

/// The steps that Playwright cannot express, each with its number and the reason.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot export {}", list(.0.iter().cloned(), MAX_NAMED, "step"))]
pub struct ExportError(Vec<String>);

/// Code, or why there can be none.
type Code<T = String> = Result<T, String>;

/// The test, in TypeScript, that does what `recording` does.
pub fn export(recording: &Recording, name: &str) -> Result<String, ExportError> {
    let constants = Constants::of(recording);
    let (mut setup, mut options, mut body, mut faults) = (BTreeSet::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, step) in recording.steps.iter().enumerate() {
        let mut writer = Writer { recording, step, constants: &constants, setup: &mut setup, options: &mut options };
        match writer.write(&recording.steps[index + 1..]) {
            Ok(lines) => body.extend(lines),
            Err(reason) => faults.push(format!("step {} {step}: {reason}", index + 1)),
        }
    }
    if !faults.is_empty() {
        return Err(ExportError(faults));
    }
    let lines = setup.into_iter().map(String::from).chain(body);
    let body: String = lines.map(|line| format!("  {line}\n")).collect();
    let fixtures = if body.contains("context") { "page, context" } else { "page" };
    let mut parts = Vec::from_iter(constants.declarations());
    parts.extend(options.iter().map(|option| format!("test.use({{ {option} }});")));
    parts.push(format!("test({}, async ({{ {fixtures} }}) => {{\n{body}}});", string(name)));
    parts.extend(helpers_for(&parts.concat()).map(String::from));
    let code = parts.join("\n\n");
    Ok(format!("{}\n\n{code}\n", imports_for(&code)))
}

/// The helpers that `code` calls, and those that they call.
fn helpers_for(code: &str) -> impl Iterator<Item = &'static str> + use<> {
    let named = |helper: &'static str| {
        let signature = helper.lines().find_map(|line| line.trim_start_matches("async ").strip_prefix("function "))?;
        Some((signature.split_once('(')?.0, helper.trim()))
    };
    let (mut code, mut used) = (code.to_owned(), Vec::new());
    // A helper calls only those that come after it.
    for (name, helper) in HELPERS.split("\n\n").filter_map(named) {
        if code
            .match_indices(&format!("{name}("))
            .any(|(at, _)| !code[..at].ends_with(|c: char| c == '.' || c.is_alphanumeric()))
        {
            code += helper;
            used.push(helper);
        }
    }
    used.into_iter()
}

fn imports_for(code: &str) -> String {
    let names = [
        ("expect", "expect"),
        ("test", "test("),
        ("type BrowserContext", ": BrowserContext"),
        ("type FrameLocator", " FrameLocator"),
        ("type Locator", " Locator"),
        ("type Page", ": Page"),
    ];
    let used = Vec::from_iter(names.into_iter().filter(|(_, sign)| code.contains(sign)).map(|(name, _)| name));
    let crypto = if code.contains("createHmac(") { "import { createHmac } from 'node:crypto';\n" } else { "" };
    format!("{crypto}import {{ {} }} from '@playwright/test';", used.join(", "))
}
