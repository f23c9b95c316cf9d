//! Runs every command of `docs/cli.md`, and compares what it prints with what the page shows.

use std::collections::BTreeSet;

use clap::Subcommand;

use super::Shell;
use crate::support::Route;

const MANUAL: &str = include_str!("../../../docs/cli.md");
const SIGN_IN: &str = "<title>Acme</title><h1>Sign in</h1><form action=/orders><label>Email <input></label>\
    <label><input type=checkbox> Remember me</label><button>Sign in</button></form>";
const ORDERS: &str = "<title>Orders</title><nav><a href=/>Sign out</a></nav><h1>Orders</h1>\
    <table><tr><th>Order<th>Total<tr><td>1041<td>$30<tr><td>1042<td>$9</table><h2>Shipping</h2><p>Free over $20</p>\
    <button onclick=\"fetch('/api/rates').then((r) => r.text()).then((t) => this.after(t))\">Check rates</button>";

/// Each `$ command` of the `console` blocks, with the lines under it.
fn transcript() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut commands: Vec<(_, Vec<_>)> = Vec::new();
    for block in MANUAL.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, Vec::new())),
                None => commands.last_mut().unwrap().1.push(line),
            }
        }
    }
    commands
}

/// Whether `printed` is `shown`, in which `…` stands for any text.
fn fits(printed: &str, shown: &str) -> bool {
    let Some((head, tail)) = shown.split_once('…') else { return printed == shown };
    let rest = printed.strip_prefix(head);
    rest.is_some_and(|rest| (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|rest| fits(rest, tail)))
}

#[tokio::test]
async fn every_command_prints_what_the_manual_shows() {
    let shell = Shell::new().await;
    shell.site.page("/", SIGN_IN).page("/orders", ORDERS).route("/api/rates", Route::text(200, "Next day"));
    let (transcript, mut faults) = (transcript(), Vec::new());
    for (index, (line, shown)) in transcript.iter().enumerate().filter(|(_, (line, _))| *line != "echo $?") {
        let (code, printed) = shell.run(line.strip_prefix("kashsearch ").unwrap()).await;
        let echo = transcript.get(index + 1).filter(|(next, _)| *next == "echo $?");
        if !fits(&printed, &shown.join("\n")) || code.to_string() != echo.map_or("0", |(_, code)| code[0]) {
            faults.push(format!("$ {line}\n{printed}\n(exit code {code})"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn the_manual_shows_every_tool() {
    let shown: BTreeSet<_> = transcript().iter().filter_map(|(line, _)| line.split(' ').nth(1)).collect();
    for tool in kashsearch::Command::augment_subcommands(clap::Command::new("")).get_subcommands() {
        assert!(shown.contains(tool.get_name()), "{}", tool.get_name());
    }
}
