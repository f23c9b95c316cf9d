//! Runs every command of `docs/cli.md`, and compares what it prints with what the page shows.

use std::collections::BTreeSet;

use clap::Subcommand;

use super::{Shell, transcript};
use crate::support::Route;

const MANUAL: &str = include_str!("../../../docs/cli.md");
const SIGN_IN: &str = "<title>Acme</title><h1>Sign in</h1><form action=/orders><label>Email <input></label>\
    <label><input type=checkbox> Remember me</label><button>Sign in</button></form>";
const ORDERS: &str = "<title>Orders</title><nav><a href=/>Sign out</a></nav><h1>Orders</h1>\
    <table><tr><th>Order<th>Total<tr><td>1041<td>$30<tr><td>1042<td>$9</table><h2>Shipping</h2><p>Free over $20</p>\
    <button onclick=\"fetch('/api/rates').then((r) => r.text()).then((t) => this.after(t))\">Check rates</button>";

#[tokio::test]
async fn every_command_prints_what_the_manual_shows() {
    let shell = Shell::new().await;
    shell.site.page("/", SIGN_IN).page("/orders", ORDERS).route("/api/rates", Route::text(200, "Next day"));
    transcript::check(&shell, MANUAL, &[]).await;
}

#[test]
fn the_manual_shows_every_tool() {
    let shown: BTreeSet<_> =
        transcript::commands(MANUAL).iter().filter_map(|(line, _)| line.split(' ').nth(1)).collect();
    for tool in kashsearch::Command::augment_subcommands(clap::Command::new("")).get_subcommands() {
        assert!(shown.contains(tool.get_name()), "{}", tool.get_name());
    }
}
