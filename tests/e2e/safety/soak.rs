//! Mixed calls, scripts and actions while the browser is killed, plugins are reloaded and calls are cancelled.
//! `scripts/soak` runs it long.
#![allow(clippy::print_stdout, reason = "the long run reports its figures")]

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::server::Server;
use crate::support::share_compiled_plugins;

const LABELS: [&str; 8] = ["Amber", "Birch", "Cedar", "Dune", "Ember", "Fjord", "Grove", "Heath"];
/// The call after which the server's memory is taken as settled.
const BASELINE: usize = 1000;
/// The longest that a call may take: a navigation's limit.
const CALL_LIMIT: Duration = Duration::from_secs(30);

/// Each click draws the buttons anew, in other places.
fn page() -> String {
    let script = "let clicks = 0;
        function draw() {
          list.innerHTML = labels.map((label) => `<button data-testid=id${label.charCodeAt(0)}>${label}</button>`).join('');
          total.textContent = 'Total: ' + clicks;
        }
        list.onclick = ({ target }) => { hit(target.textContent); clicks++; labels.push(labels.shift()); draw(); };
        draw();";
    format!(
        "<title>Soak</title><h1>Trees</h1><label>Note <input></label><a href=/about>About</a><p id=total></p>
        <div id=list></div><script>const labels = {}; {script}</script>",
        json!(LABELS)
    )
}

/// The bundled stage under another name of eight letters, and made a new version by a section of its own.
pub fn stage_named(name: &str, version: u32) -> Vec<u8> {
    let mut plugin = include_bytes!("../../../plugins/dist/test-ids.wasm").to_vec();
    let old = br#""name":"test-ids""#;
    let at = plugin.windows(old.len()).position(|window| window == old).unwrap() + r#""name":""#.len();
    plugin[at..at + "test-ids".len()].copy_from_slice(name.as_bytes());
    [&plugin, &[0, 6, 1, b'v'][..], &version.to_le_bytes()].concat()
}

/// A plugin for `site` whose action clicks a button, made a new version by a comment.
fn clicker(site: &str, version: usize) -> String {
    let press = "params: { label: 'its label' }, access: 'write', run: (values, { act }) => void act('click {{label}}', values)";
    format!("export default {{ name: 'trees', sites: ['{site}'], actions: {{ press: {{ {press} }} }} }} // {version}")
}

/// One call, with the buttons that it is to click.
struct Call {
    tool: &'static str,
    arguments: Value,
    clicks: Vec<&'static str>,
    /// Whether it may be refused although nothing has gone wrong, as a stale ref is.
    may_miss: bool,
}

struct Soak {
    server: Server,
    random: Rng,
    /// One call in this many has the browser killed under it.
    kill_rate: usize,
    /// The last ref that a reply gave each button.
    refs: HashMap<&'static str, String>,
    /// The clicks of calls that were cut off. Each may reach the site, once.
    in_doubt: Vec<&'static str>,
    hits_seen: usize,
    /// Whether the page may be gone, so that calls may fail until it is opened again.
    is_disturbed: bool,
    tally: BTreeMap<&'static str, usize>,
    slowest: Duration,
}

impl Soak {
    fn pick(&mut self) -> Call {
        let [first, second] = [(); 2].map(|()| LABELS[self.random.usize(..LABELS.len())]);
        let act = |intent: String, clicks, may_miss| Call {
            tool: "act",
            arguments: json!({ "intent": intent }),
            clicks,
            may_miss,
        };
        let run = |arguments, clicks| Call { tool: "run", arguments, clicks, may_miss: false };
        let script = format!("for (const label of {:?}) act('click ' + label); return query('title')", [first, second]);
        let (tool, arguments) = match self.random.u8(..100) {
            _ if self.is_disturbed && self.random.bool() => ("navigate", json!({ "url": self.server.site.url("/") })),
            0..12 => return act(format!("click {first}"), vec![first], false),
            12..16 => return act(format!("click {first}, click {second}"), vec![first, second], false),
            16..22 => return act(format!("click {}", self.refs.get(first).map_or(first, |id| id)), vec![first], true),
            22..24 => return act(format!("click id{}", first.as_bytes()[0]), vec![first], true),
            24..28 => return act(format!("fill Note with {}", self.random.u32(..)), Vec::new(), false),
            28..30 => ("navigate", json!({ "url": self.server.site.url("/") })),
            30 => ("screenshot", json!({ "region": first })),
            31..36 => ("reorient", json!({})),
            36..42 => ("find", json!({ "keyword": first })),
            42..50 => ("extract", json!({ "what": self.random.choice(["buttons", "text", "requests", "forms"]) })),
            50..55 => ("tabs", json!({})),
            55..63 => ("inject", json!({ "js": "clicks" })),
            63..70 => ("watch", json!({ "condition": format!("{first} visible") })),
            70..80 => ("query", json!({ "question": "how many buttons?" })),
            80..90 => ("assert", json!({ "condition": "title is Soak" })),
            90..93 => return run(json!({ "script": script }), vec![first, second]),
            93..96 => {
                return run(json!({ "action": "trees.press", "values": [format!("label={first}")] }), vec![first]);
            }
            _ => ("diff", json!({})),
        };
        Call { tool, arguments, clicks: Vec::new(), may_miss: false }
    }

    async fn step(&mut self, number: usize) {
        if self.random.usize(..self.kill_rate / 2) == 0 {
            self.count("plugin reloads", 1);
            self.install("stage.wasm", &stage_named("test-ids", number as u32));
            self.install("trees.js", clicker(&self.server.site.url(""), number).as_bytes());
        }
        let Call { tool, arguments, clicks, may_miss } = self.pick();
        let (began, described) = (Instant::now(), format!("call {number}, {tool} {arguments}"));
        let id = self.server.begin(tool, arguments).await;
        let kills = number % self.kill_rate == self.kill_rate / 2 || self.random.usize(..self.kill_rate * 4) == 0;
        let cancels = self.random.usize(..30) == 0;
        if kills || cancels {
            tokio::time::sleep(Duration::from_millis(self.random.u64(..60))).await;
        }
        if kills {
            self.count("kills", 1);
            self.server.signal_browser(Signal::KILL);
        }
        self.is_disturbed |= kills || (cancels && tool == "navigate");
        if cancels {
            self.count("cancellations", 1);
            self.server.cancel(id).await;
            return self.in_doubt.extend(clicks);
        }

        let reply = self.server.reply(id).await;
        self.slowest = self.slowest.max(began.elapsed());
        assert!(began.elapsed() < CALL_LIMIT, "{described} took {:?}", began.elapsed());
        if reply.starts_with("error: ") {
            assert!(self.is_disturbed || may_miss, "{described}: {reply}");
            self.count("errors", 1);
            let is_cut_off = reply.contains("may have taken effect") || reply.contains("done:");
            self.in_doubt.extend(clicks.iter().filter(|_| is_cut_off));
            return self.check_clicks(&[], &described);
        }
        self.is_disturbed &= kills || tool != "navigate";
        for label in LABELS {
            let id = reply.split_once(&format!("{label}(")).and_then(|(_, rest)| rest.split_once(')'));
            self.refs.extend(id.map(|(id, _)| (label, id.to_owned())));
        }
        self.check_clicks(&clicks, &described);
    }

    /// The site must have heard of exactly the clicks that were `done`, after any that were in doubt.
    fn check_clicks(&mut self, done: &[&str], described: &str) {
        let hits = self.server.site.hits().split_off(self.hits_seen);
        let (late, own) = hits.split_at(hits.len().saturating_sub(done.len()));
        assert_eq!(own, done, "{described}");
        for hit in late {
            let place = self.in_doubt.iter().position(|label| label == hit);
            self.in_doubt.drain(..=place.unwrap_or_else(|| panic!("{described}: nobody asked for a click on {hit}")));
        }
        if !done.is_empty() {
            self.in_doubt.clear();
        }
        self.hits_seen += hits.len();
        self.count("clicks", hits.len());
    }

    fn install(&self, file: &str, plugin: &[u8]) {
        fs::write(self.server.path("draft"), plugin).unwrap();
        fs::rename(self.server.path("draft"), self.server.path("home/plugins").join(file)).unwrap();
    }

    fn count(&mut self, what: &'static str, more: usize) {
        *self.tally.entry(what).or_default() += more;
    }
}

#[tokio::test]
async fn every_call_is_answered_and_every_click_lands_once() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (calls, seed) = (setting("SOAK_CALLS", 200), setting("SOAK_SEED", 1));
    let mut server = Server::start().await;
    fs::create_dir_all(server.path("home/plugins")).unwrap();
    share_compiled_plugins(&server.path("home"));
    server.call("run", json!({ "script": "return 'the interpreter is compiled'" })).await;
    server.open(&page()).await;
    let (refs, in_doubt, tally, slowest) = Default::default();
    let (random, kill_rate) = (Rng::with_seed(seed as u64), (calls / 2).clamp(2, 400));
    let mut soak =
        Soak { server, random, kill_rate, refs, in_doubt, hits_seen: 0, is_disturbed: false, tally, slowest };
    soak.install("trees.js", clicker(&soak.server.site.url(""), 0).as_bytes());

    let mut baseline = None;
    for number in 1..=calls {
        soak.step(number).await;
        if number % BASELINE == 0 {
            let memory = soak.server.memory("VmRSS");
            baseline.get_or_insert(memory);
            println!("{number} calls: {memory} KiB, slowest {:.1?}, {:?}", soak.slowest, soak.tally);
        }
    }
    let memory = soak.server.memory("VmRSS");
    assert!(baseline.is_none_or(|baseline| memory * 5 <= baseline * 6), "{baseline:?} KiB grew to {memory}");
    assert!(soak.tally["clicks"] > calls / 10, "{:?}", soak.tally);
    soak.server.stdin = None;
    soak.server.await_end().await;
    assert_eq!(soak.server.temporary_files().first(), None);
}
