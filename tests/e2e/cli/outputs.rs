//! Where a command's results go.

use std::fs;

use serde_json::{Value, json};

use super::Shell;
use crate::support::{Route, repeat};

#[tokio::test]
async fn data_stands_alone_on_stdout_and_a_scale_is_told() {
    let shell = Shell::new().await;
    shell.site.page("/", "<a href=/a>Alpha</a><div style=height:4000px></div>");
    let line = "extract links --format json --next 'click Absent' --url localhost:3000";
    let output = shell.command(line).output().await.unwrap();
    assert!(serde_json::from_slice::<Value>(&output.stdout).unwrap().is_array());
    assert!(output.stderr.starts_with(b"extractor: links, 1 record\nnote: stopped"));

    let text = shell.ok("screenshot 'full page' --output page.png").await;
    assert!(text.starts_with("$PWD/page.png\n") && text.contains("at scale 0.4"), "{text}");
    shell.ok("close").await;
}

#[tokio::test]
async fn a_program_gets_all_the_data_or_an_exit_code() {
    let shell = Shell::new().await;
    let rows = repeat(1000, |number| format!("<tr><td>Order {number}<td>$5"));
    shell.site.page("/", &format!("<table><tr><th>Order<th>Total{rows}</table><a href=/2>Next</a>"));
    shell.site.route("/2", Route::text(503, ""));
    let run = async |line: &str| {
        let output = shell.command(line).output().await.unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let (code, csv) = run("extract tables --format csv --url localhost:3000").await;
    assert_eq!((code, csv.lines().count()), (0, 1001));
    let json: Value = serde_json::from_str(&run("extract tables --json --skip 100").await.1).unwrap();
    assert_eq!(json["data"]["answer"]["data"]["value"].as_array().unwrap().len(), 900);
    let (code, csv) = run("extract tables --format csv --next 'click Next' --limit 5000").await;
    assert_eq!((code, csv.lines().count()), (2, 1001));
    shell.ok("close").await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_pipe_is_written_to_and_not_replaced() {
    let shell = Shell::new().await;
    let pipe = shell.directory.path().join("pipe");
    rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, rustix::fs::Mode::RWXU).unwrap();
    let (read, _) = tokio::join!(tokio::fs::read(&pipe), shell.ok("screenshot --once --url about:blank --output pipe"));
    assert!(read.unwrap().starts_with(b"\x89PNG") && !pipe.is_file());
}

#[tokio::test]
async fn nothing_of_an_earlier_report_is_left() {
    let shell = Shell::new().await;
    let file = |name| shell.directory.path().join(name);
    let flow = json!({ "version": 1, "steps": [{ "do": "navigate", "url": "{{url}}" }, { "do": "assert", "condition": "Sent visible" }] });
    fs::write(file("flow.json"), flow.to_string()).unwrap();
    shell.site.page("/sent", "Sent");
    let replay = async |flags| shell.run(&format!("replay flow.json --junit report.xml {flags}")).await.0;

    assert_eq!((replay("--value url=about:blank").await, file("report.png").exists()), (1, true));
    assert_eq!((replay("--value url=localhost:3000/sent").await, file("report.png").exists()), (0, false));
    assert_eq!(replay("--url javascript:void").await, 2);
    assert!(fs::read_to_string(file("report.xml")).unwrap().contains("errors=\"1\""));
    shell.ok("close").await;
}

#[tokio::test]
async fn a_reports_screenshot_replaces_no_other_file() {
    let shell = Shell::new().await;
    let file = |name| shell.directory.path().join(name);
    // The user may name a recording that no grant covers.
    let elsewhere = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    let steps =
        json!([{ "do": "navigate", "url": "about:blank" }, { "do": "press", "chords": ["Enter"], "target": "Buy" }]);
    fs::write(&elsewhere, json!({ "version": 1, "steps": steps }).to_string()).unwrap();
    fs::write(file("report.png"), "theirs").unwrap();
    for _ in 0..2 {
        let (code, text) = shell.run(&format!("replay {} --junit report.xml", elsewhere.path().display())).await;
        assert!(code == 1 && text.ends_with("screenshot: $PWD/report-2.png"), "{text}");
    }
    assert_eq!(fs::read_to_string(file("report.png")).unwrap(), "theirs");
    shell.ok("close").await;
}
