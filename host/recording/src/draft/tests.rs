use expect_test::expect;
use kashsearch_page::fixture::page;
use serde_json::{Map, json};

use super::*;

fn fill(words: &str, text: &str) -> Step {
    let target = Descriptor { words: Some(words.into()), ..Descriptor::default() };
    StepKind::Act(Action::Fill { target: Some(target), text: text.to_owned().into() }).into()
}

fn call(tool: &str, key: &str, text: &str) -> Step {
    StepKind::Call { tool: tool.into(), arguments: Map::from_iter([(key.into(), text.into())]) }.into()
}

#[test]
fn values_stay_parameters_and_passwords_go_elsewhere() {
    let values = |pairs: &str| Values::parse(pairs.split(' ')).unwrap();
    let mut draft = Draft::new(vec!["KEY".into()]);
    draft.push(call("navigate", "url", "https://ada:s3same@a.test/x:y@z"), &Values::default(), Privacy::Shared);
    draft.push(fill("City", "{{city}}"), &values("city=Oslo unused=1"), Privacy::Shared);
    draft.push(fill("City", "{{city}} {{KEY}}"), &values("city=Lima KEY=k3y"), Privacy::Shared);
    draft.push(fill("Hint", "{{pw}}"), &values("pw=0ld"), Privacy::Shared);
    draft.push(fill("Old", "{{pw}}"), &values("pw=0ld"), Privacy::Password);
    draft.push(fill("New", "{{pw}}"), &values("pw=n3w"), Privacy::Password);
    draft.push(fill("Token", "{{KEY}}9876"), &values("KEY=k3y"), Privacy::Password);
    draft.push(fill("Note", "my k3y-s3cret"), &Values::default(), Privacy::Shared);
    draft.push(fill("Token", ""), &Values::default(), Privacy::Password);

    let (recording, passwords) = draft.finish(&Secrets::new([("KEY".into(), "k3y-s3cret".into())]));
    assert_eq!(json!(passwords), json!({"password": "s3same", "password2": "9876", "pw": "0ld", "pw2": "n3w"}));
    expect![[r#"
        {"version":2,"values":{"city":"Oslo"},"secrets":["KEY","password","password2","pw","pw2"],"steps":[
        {"do":"navigate","url":"https://ada:{{password}}@a.test/x:y@z"},
        {"do":"fill","target":{"words":"City"},"text":"{{city}}"},
        {"do":"fill","target":{"words":"City"},"text":"{{city}} {{KEY}}","values":{"city":"Lima"}},
        {"do":"fill","target":{"words":"Hint"},"text":"{{pw}}"},
        {"do":"fill","target":{"words":"Old"},"text":"{{pw}}"},
        {"do":"fill","target":{"words":"New"},"text":"{{pw2}}"},
        {"do":"fill","target":{"words":"Token"},"text":"{{KEY}}{{password2}}"},
        {"do":"fill","target":{"words":"Note"},"text":"my {{KEY}}"},
        {"do":"fill","target":{"words":"Token"},"text":""}]}"#]]
    .assert_eq(&recording.to_json().to_string().replace("{\"do", "\n{\"do"));
}

#[test]
fn refs_in_text_become_descriptions() {
    let (page, mut refs) = (page("<input type=checkbox aria-label=Terms>"), Refs::default());
    let id = refs.of(page.controls().next().unwrap());
    let mut step = call("assert", "condition", &format!("{id} is checked and not \"an {id} b\" visible"));
    step.describe_refs(&page, &mut refs).unwrap();
    let recording = Recording { steps: vec![step], ..Recording::default() };
    expect![[r#"{"do":"assert","condition":"{{element1}} is checked and not \"an e0 b\" visible","elements":{"element1":{"role":"checkbox","name":"Terms"}}}"#]].assert_eq(&recording.to_json()["steps"][0].to_string());
    assert!(call("scope", "region", "e99").describe_refs(&page, &mut refs).is_err());
}

fn written(draft: &Draft, secrets: &Secrets) -> String {
    let (recording, passwords) = draft.finish(secrets);
    format!("{}\n{}", recording.to_json().to_string().replace("{\"do", "\n{\"do"), json!(passwords))
}

#[test]
fn hidden_text_that_turns_up_elsewhere_is_a_parameter_of_its_own() {
    let (secrets, none) = (Secrets::new([("T".into(), "t0k&n-77".into())]), Values::default());
    ["postgres", "4711"].iter().for_each(|password| secrets.note_password(password, &page("")));
    let mut draft = Draft::new(secrets.names());
    draft.push(fill("User", "postgres"), &none, Privacy::Shared);
    draft.push(fill("Password", "postgres"), &none, Privacy::Password);
    draft.push(call("navigate", "url", "a.test/?pin=4711&page=47"), &none, Privacy::Shared);
    draft.push(call("intercept", "body", "{{row}} t0k&n-77"), &none, Privacy::Shared);
    draft.push(call("assert", "condition", "{{ name }} not visible"), &none, Privacy::Shared);
    draft.push(call("navigate", "url", "a.test/?t=t0k%26n-77"), &none, Privacy::Shared);

    expect![[r#"
        {"version":2,"values":{"name":"{{ name }}"},"secrets":["T","password","private","private2"],"steps":[
        {"do":"fill","target":{"words":"User"},"text":"{{private}}"},
        {"do":"fill","target":{"words":"Password"},"text":"{{password}}"},
        {"do":"navigate","url":"a.test/?pin={{private2}}&page=47"},
        {"do":"intercept","body":"{{row}} {{T}}"},
        {"do":"assert","condition":"{{ name }} not visible"},
        {"do":"navigate","url":"a.test/?t={{secret T}}"}]}
        {"password":"postgres","private":"postgres","private2":"4711"}"#]]
    .assert_eq(&written(&draft, &secrets));
    assert_eq!(draft.finish(&secrets).0.steps.iter().position(Step::sends_a_mask), Some(5));
}

#[test]
fn what_another_recording_keeps_private_stays_so() {
    let mut draft = Draft::new(Vec::new());
    draft.keep_private("Lima");
    for pair in ["city=Oslo", "city=Lima"] {
        draft.push(fill("City", "{{city}}"), &Values::parse([pair]).unwrap(), Privacy::Shared);
    }
    expect![[r#"
        {"version":2,"values":{"city":"Oslo"},"secrets":["city2"],"steps":[
        {"do":"fill","target":{"words":"City"},"text":"{{city}}"},
        {"do":"fill","target":{"words":"City"},"text":"{{city2}}"}]}
        {"city2":"Lima"}"#]]
    .assert_eq(&written(&draft, &Secrets::default()));
}
