use expect_test::{Expect, expect};
use serde_json::Value;

use crate::Recording;

const VERSION_1: &str = include_str!("../samples/1.json");
const VERSION_2: &str = include_str!("../samples/2.json");

fn content(bytes: &[u8]) -> Value {
    Recording::parse(bytes).unwrap().to_json()
}

#[track_caller]
fn check_fault(text: &str, expect: Expect) {
    expect.assert_eq(&Recording::parse(text.as_bytes()).unwrap_err().to_string());
}

#[track_caller]
fn check_step(step: &str, expect: Expect) {
    check_fault(&format!("{{\"version\": 1, \"steps\": [\n{{\"do\": \"reload\"}},\n{step}\n]}}"), expect);
}

#[track_caller]
fn check_written_back_alike(text: &str) -> Recording {
    let recording = Recording::parse(text.as_bytes()).unwrap();
    let mut sample: Value = serde_json::from_str(text).unwrap();
    // Words alone are short for an object that holds them.
    for step in sample["steps"].as_array_mut().unwrap() {
        for (_, target) in
            step.as_object_mut().unwrap().iter_mut().filter(|(key, _)| ["target", "to"].contains(&&***key))
        {
            if target.is_string() {
                *target = serde_json::json!({ "words": target });
            }
        }
    }
    sample["version"] = crate::VERSION.into();
    assert_eq!(recording.to_json(), sample);
    recording
}

#[test]
fn the_frozen_samples_load_and_are_written_back_alike() {
    check_written_back_alike(VERSION_2);
    let recording = check_written_back_alike(VERSION_1);
    assert_eq!(recording.steps.iter().map(|step| step.line).take(5).collect::<Vec<_>>(), [6, 7, 8, 9, 14]);
}

#[test]
fn it_loads_as_any_editor_saves_it() {
    let clean = content(VERSION_1.as_bytes());
    let windows = format!("\u{feff}{}\r\n\r\n", VERSION_1.replace('\n', " \r\n"));
    let mut sorted: Value = serde_json::from_str(VERSION_1).unwrap();
    sorted.sort_all_objects();
    let annotated =
        VERSION_1.replace("\"do\": \"fill\"", "\"note\": \"why\", \"do\": \" Fill\"").replace("h-tab", "h_tab");
    let shouted = VERSION_1.replace("\"textbox", "\"TEXTBOX").replace("\"type\": \"password", "\"type\": \"Password ");

    assert_eq!(content(windows.as_bytes()), clean);
    assert_eq!(content(&windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
    assert_eq!(content(&windows.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), clean);
    assert_eq!(content(sorted.to_string().as_bytes()), clean);
    assert_eq!(content(annotated.as_bytes()), clean);
    assert_eq!(content(shouted.as_bytes()), clean);
}

#[test]
fn check_ticks_unless_told_otherwise() {
    let file = br#"{"version": 1, "steps": [{"do": "check", "target": "Terms"}]}"#;
    assert_eq!(content(file)["steps"][0]["on"], true);
}

#[test]
fn a_broken_file_gives_the_line_and_the_cause() {
    check_fault("", expect!["line 1: EOF while parsing a value"]);
    check_fault(
        "{\n\"steps\": []\n}",
        expect!["line 3: expected an object with `version`, a whole number, and `steps`"],
    );
    check_fault("[\"private\"]", expect!["line 1: expected an object with `version`, a whole number, and `steps`"]);
    check_fault(
        "{\"version\": 1,\n\"step\": []}",
        expect!["line 2: unknown field `step`, expected one of `version`, `note`, `values`, `secrets`, `steps`"],
    );
    check_fault(
        "{\"version\": 3, \"flows\": {}}",
        expect!["its format is version 3, and this KashSearch reads up to 2; update KashSearch"],
    );
    check_step("{\"do\": \"reload\"},", expect!["line 4: expected value"]);
    check_step("\"click Save\"", expect![[r#"line 3: step 2: expected an object, such as {"do": "reload"}"#]]);
    check_step(
        "{\"do\": \"inject\"}",
        expect![
            "line 3: step 2: `inject` is no step; use `navigate`, `assert`, `watch`, `scope`, `extract`, `intercept`, `switch-tab`, `click`, `hover`, `fill`, `type`, `highlight`, `replace`, `select`, `choose`, `check`, `press`, `scroll`, `scroll-to`, `drag-to`, `drag-by`, `upload`, `dialog`, `wait-for`, `wait`, `go-to`, `reload`, `back`, `forward`, `resize`, `emulate`, `close-tab`"
        ],
    );
    check_step(
        r#"{"do": "click", "target": {"role": "buton"}}"#,
        expect![[r#"line 3: step 2: "buton" is no role; use one such as button, link or textbox"#]],
    );
    check_step("{\"do\": \"click\"}", expect!["line 3: step 2: missing field `target`"]);
    check_step(
        "{\"do\": \"fill\", \"traget\": \"City\", \"text\": \"\"}",
        expect!["line 3: step 2: unknown field `traget`, expected `target` or `text`"],
    );
    check_step(
        "{\"do\": \"click\", \"target\": {\"name\": \"Save\"}}",
        expect![[r#"line 3: step 2: a target is either words, such as "Save", or an object with a `role`"#]],
    );
    check_step(
        "{\"do\": \"click\", \"target\": {\"role\": \"link\", \"nam\": \"Save\"}}",
        expect![
            "line 3: step 2: unknown field `nam`, expected one of `role`, `name`, `id`, `test_id`, `field`, `href`, `type`, `hint`, `class`, `row`, `column`, `within`, `near`, `section`, `dialog`, `landmark`"
        ],
    );
    check_step(
        "{\"do\": \"reload\", \"if_present\": \"yes\"}",
        expect![[r#"line 3: step 2: `if_present`: invalid type: string "yes", expected a boolean"#]],
    );
    expect!["line 2: this is not UTF-8; save the file as UTF-8"]
        .assert_eq(&Recording::parse(b"{\n\"caf\xe9\"").unwrap_err().to_string());
}
