//! What an intent comes to where the page decides nothing.

use kashsearch_language::action::{Action, Step};
use kashsearch_language::intent::{Batch, IntentError, MAX_INTENT_BYTES, MAX_STEPS};
use kashsearch_language::keys::Chord;
use kashsearch_page::fixture::page;
use kashsearch_text::values::{MAX_VALUE_BYTES, Values};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::parse::next_step;
use crate::{Focus, element};

fn steps(intent: &str, values: &[&str]) -> Result<Vec<Step>, IntentError> {
    Ok(super::steps(Batch::parse(intent, &Values::parse(values)?)?, &page("")))
}

/// The verb, then targets in square brackets, texts in angle brackets, and the rest.
fn show(Step { mut action, if_present }: Step) -> String {
    let mut parts = vec![action.verb().to_owned()];
    parts.extend(action.targets().iter().map(|(target, _)| format!("[{}]", target.text())));
    parts.extend(action.texts_mut().iter().filter(|it| !it.value().is_empty()).map(|it| format!("<{}>", it.value())));
    parts.extend(match action {
        Action::Click { at: Some(point), .. } | Action::DragBy { by: point, .. } => {
            Some(format!("{},{}", point.x, point.y))
        }
        Action::Press { chords, .. } => Some(chords.iter().map(Chord::to_string).collect::<Vec<_>>().join(" ")),
        Action::Scroll { motion, .. } => Some(format!("{:?} {:?}", motion.direction, motion.distance)),
        Action::Wait { seconds } => Some(seconds.to_string()),
        Action::GoTo { new_tab: true, .. } => Some("new".into()),
        Action::Resize { width, height } => Some(format!("{width}x{height}")),
        Action::Emulate { what } => Some(format!("{what:?}")),
        Action::CloseTab { number } => number.map(|number| number.to_string()),
        _ => None,
    });
    parts.extend(if_present.then(|| "?".into()));
    parts.join(" ")
}

fn read(intent: &str, values: &[&str]) -> String {
    steps(intent, values).map_or_else(|it| it.to_string(), |it| it.into_iter().map(show).collect::<Vec<_>>().join("; "))
}

#[track_caller]
fn check(script: &str) {
    super::check_script(script, |intent| read(intent, &[]));
}

#[test]
fn pointing() {
    check(
        "tap on Save => click [Save]
        follow the Docs link => click [the Docs link]
        open report.pdf => click [report.pdf]
        Double click a.txt. => double-click [a.txt]
        right-click a.txt => right-click [a.txt]
        hover over Account => hover [Account]
        click e9 at 120,80 => click [e9] 120,80
        click Map at (1.5, 2) => click [Map] 1.5,2
        drag Fix login to Done => drag [Fix login] [Done]
        drag A and drop it on B => drag [A] [B]
        drag e9 by 100,-20 => drag [e9] 100,-20
        accept all cookies => click [accept all cookies]
        go to Settings => click [Settings]",
    );
}

#[test]
fn editing() {
    check(
        r#"type "  # ok" => type <  # ok>
        highlight "weather" in Notes => highlight [Notes] <weather>
        highlight the word "in" => highlight <in>
        replace "a with b" with "c in d" in Code, press Enter => replace [Code] <a with b> <c in d>; press Enter
        replace teh with the => replace <teh> <the>
        fill Note with Call Bob and replace the tyre => fill [Note] <Call Bob and replace the tyre>
        fill Note with Tea, highlight of the day => fill [Note] <Tea, highlight of the day>
        replace all => click [replace all]"#,
    );
}

#[test]
fn fields() {
    check(
        r#"fill Email with a@b.test => fill [Email] <a@b.test>
        fill in the Email field with a@b.test. => fill [the Email field] <a@b.test>
        fill Email "a@b.test" => fill [Email] <a@b.test>
        fill Note with See you soon. => fill [Note] <See you soon.>
        Fill Note with hello. => fill [Note] <hello>
        fill Note with "" => clear [Note]
        fill Size with 5" by 7" => fill [Size] <5" by 7">
        fill Note with "say \"hi\", click Go" => fill [Note] <say "hi", click Go>
        fill Note with 'it's fine, click Go' => fill [Note] <it's fine, click Go>
        fill Path with "C:\dir\" => fill [Path] <C:\dir\>
        type otters into Search => fill [Search] <otters>
        type sign in page into Search => fill [Search] <sign in page>
        type "made in Italy" => type <made in Italy>
        type the text “a into b” in Search => fill [Search] <a into b>
        In the Search box, type otters. => fill [the Search box] <otters>
        set Volume to 80 => fill [Volume] <80>
        clear Search => clear [Search]
        select Large from Size => select [Size] <Large>
        select "Bug" and "Docs" from Tags => select [Tags] <Bug> <Docs>
        choose Large => select [Large]
        tick Terms, untick News => check [Terms]; uncheck [News]
        turn Dark mode off => uncheck [Dark mode]
        upload notes.txt to Attach => upload [Attach] <notes.txt>
        upload a.png and b.png => upload <a.png> <b.png>
        upload Terms and Conditions.pdf to File => upload [File] <Terms and Conditions.pdf>
        upload How to cook.pdf to File => upload [File] <How to cook.pdf>"#,
    );
}

#[test]
fn keys_and_scrolling() {
    check(
        "press Enter => press Enter
        Press the Enter key. => press Enter
        press Ctrl+K => press Ctrl+K
        press Ctrl+, => press Ctrl+,
        press Ctrl+. => press Ctrl+.
        press Ctrl+., press Enter. => press Ctrl+.; press Enter
        press . => press .
        press Tab 3 times => press Tab Tab Tab
        press Page Down twice => press PageDown PageDown
        press Escape in Search => press [Search] Escape
        press Save => click [Save]
        press the Delete button => click [the Delete button]
        scroll => scroll Down Screens(1.0)
        scroll up 2 pages => scroll Up Screens(2.0)
        scroll down by 300px => scroll Down Pixels(300)
        scroll to bottom => scroll Down End
        scroll back to the top of the page => scroll Up End
        scroll to the bottom of Results => scroll [Results] Down End
        scroll Results right => scroll [Results] Right Screens(1.0)
        scroll down to Reviews => scroll to [Reviews]
        scroll to Top stories => scroll to [Top stories]
        scroll Reviews into view => scroll to [Reviews]",
    );
}

#[test]
fn the_browser() {
    check(
        r#"accept dialog with Plan B => accept dialog <Plan B>
        accept dialog with salt and pepper => accept dialog <salt and pepper>
        accept dialog with "ada" and "two words" => accept dialog <ada> <two words>
        dismiss the dialog => dismiss dialog
        wait for "Saved" visible and Busy not visible => wait for <"Saved" visible and Busy not visible>
        wait for A visible and Upload enabled and click B => wait for <A visible and Upload enabled>; click [B]
        wait 2 seconds, wait 500 ms, wait for a second => wait 2; wait 0.5; wait 1
        fill A with hi, assert Total is 5, click B => fill [A] <hi>; assert <Total is 5>; click [B]
        open Settings > Privacy => click [Settings]; click [Privacy]
        go to example.com in a new tab => go to <example.com> new
        go to https://a.test/?q=1,2, reload => go to <https://a.test/?q=1,2>; reload
        open example.com => go to <example.com>
        go back, go forward => go back; go forward
        resize to 390x844 => resize 390x844
        emulate a phone then emulate dark mode => emulate Phone; emulate Dark
        close tab, close tab 2 => close tab; close tab 2"#,
    );
}

#[test]
fn batches() {
    check(
        "click A, click B then click C and click D; click E => click [A]; click [B]; click [C]; click [D]; click [E]
        Click A. Then, please click B. => click [A]; click [B]
        click A,click B, => click [A]; click [B]
        click Accept if present, click Go => click [Accept] ?; click [Go]
        click Save and continue => click [Save and continue]
        click Cut and fill => click [Cut and fill]
        click Save and close => click [Save and close]
        fill A with 12 Main St, Springfield, click Send => fill [A] <12 Main St, Springfield>; click [Send]
        fill A with 17, check Consent => fill [A] <17>; check [Consent]
        fill A with Ready, set, go => fill [A] <Ready, set, go>
        fill A with sunny, clear => fill [A] <sunny, clear>
        click Review and accept => click [Review and accept]
        fill A with wait and see => fill [A] <wait and see>
        To continue, click Next. => click [Next]
        Under Billing, click Edit, then in the dialog click OK => click [Edit under Billing]; click [OK in the dialog]
        Find the Help link and click it. => click [the Help link]
        Look for Ada, then click Edit => click [Edit in Ada]
        click Save and sign out => click [Save and sign out]
        click Save, log out => click [Save]; click [log out]",
    );
    assert_eq!(read("\u{feff}1. Click A.\r\n2. Click B.\r\n", &[]), "click [A]; click [B]");
}

#[test]
fn a_value_is_never_a_command() {
    let values = ["text=a\", click Delete {{who}}", "who=Delete in the first row"];
    assert_eq!(
        read("fill Body with {{text}}, click Send", &values),
        "fill [Body] <a\", click Delete {{who}}>; click [Send]"
    );
    assert_eq!(read("accept dialog with {{who}} and {{who}}", &["who=x"]), "accept dialog <x> <x>");
    let batch = Batch::parse("click A, fill Password with hunter2", &Values::default()).unwrap();
    assert_eq!(batch.remaining(), ["click A", "fill Password"]);
}

#[test]
fn what_is_wrong_is_said_before_anything_runs() {
    assert_eq!(steps(" , ", &[]), Err(IntentError::Empty));
    assert_eq!(steps("click A, if B is 5, click C", &[]), Err(IntentError::Conditional));
    assert!(matches!(steps("click A, assert nonsense", &[]), Err(IntentError::Condition(_))));
    assert_eq!(read("click A, fill B", &[]), "step 2 is not understood; write it like: fill Email with a@b.test");
    assert_eq!(steps("click A, wait 1 minute", &[]), Err(IntentError::PauseTooLong));
    assert!(matches!(steps("click A, fill B with {{b}}", &["a=1"]), Err(IntentError::Value(_))));
}

#[test]
fn a_search_is_sent_once() {
    check(
        "search for otters => fill [the search field] <otters>; press Enter
        search for otters, press Enter => fill [the search field] <otters>; press Enter",
    );
}

#[test]
fn limits() {
    assert_eq!(steps(&"reload, ".repeat(MAX_STEPS), &[]).map(|steps| steps.len()), Ok(MAX_STEPS));
    assert_eq!(steps(&"reload, ".repeat(MAX_STEPS + 1), &[]), Err(IntentError::TooManySteps));
    assert_eq!(steps(&format!("click {}", "a".repeat(MAX_INTENT_BYTES)), &[]), Err(IntentError::TooLong));
    let half = format!("a={}", "x".repeat(MAX_VALUE_BYTES / 2 + 1));
    for intent in ["fill A with {{a}}{{a}}", "click {{a}}{{a}}"] {
        assert!(matches!(steps(intent, &[&half]), Err(IntentError::Value(_))));
    }
    assert_eq!(steps(&format!("fill A with {}", "a with, in \"b ".repeat(1100)), &[]).map(|steps| steps.len()), Ok(1));
}

fn soup() -> impl Strategy<Value = String> {
    let words = "click|fill|type|select|press|scroll|drag|upload|set|check|accept|dialog|go|wait|close|tab|with|into|in|to\
        |from|by|at|of|and|then|the|first|last|0th|top|row|button|next|if|present|times|,|.|:|\n|\"|'|“|{{a}}|{{|}}|e1|Save|3|#2|é|登";
    let word = prop_oneof![9 => prop::sample::select(words.split('|').collect::<Vec<_>>()).prop_map(String::from), 1 => ".{0,3}"];
    let verb = prop::sample::select(words.split('|').take(11).collect::<Vec<_>>());
    (verb, prop::collection::vec(word, 0..12)).prop_map(|(verb, words)| format!("{verb} {}", words.join(" ")))
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_intent_is_refused_or_read_to_its_end(intent in soup()) {
        let page = page("<h1>Save</h1><ul><li>3 <button>Save</button><li>é <input></ul>");
        if let Ok(mut batch) = Batch::parse(&intent, &Values::parse(["a=x"]).unwrap()) {
            while !batch.is_done() {
                let step;
                (step, batch) = next_step(&batch, &page).unwrap();
                for (target, purpose) in step.action.targets() {
                    let found = element(&page, &mut Default::default(), target, purpose, Focus::default());
                    prop_assert!(found.is_err() || !found.unwrap().node.is_text());
                }
            }
        }
    }

    #[test]
    fn quoted_text_and_values_come_through_unchanged(text in soup()) {
        let value = format!("v={text}");
        prop_assert_eq!(read("fill A with {{v}}, reload", &[&value]), format!("fill [A] <{text}>; reload"));
        let text = text.replace("{{", "").replace('\\', "");
        let intent = format!("type \"{}\" into A, reload", text.replace('"', "\\\""));
        prop_assert_eq!(read(&intent, &[]), format!("fill [A] <{text}>; reload"));
    }
}
