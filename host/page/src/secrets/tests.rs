use expect_test::expect;
use kashsearch_text::escape::quote;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn secret(value: &str) -> Secrets {
    Secrets::new([("KEY".into(), value.into())])
}

fn form_encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

fn json_encoded(text: &str) -> String {
    let quoted = json!(text).to_string();
    quoted[1..quoted.len() - 1].into()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_encoding_is_hidden(value in r#"[a-z][a-c0-9 "\\%&+/<'\[é🙂]{5,20}[a-z]"#) {
        let forms = [
            value.clone(),
            form_encoded(&value),
            form_encoded(&form_encoded(&value)),
            utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string(),
            json_encoded(&value),
            json_encoded(&json_encoded(&value)),
            form_encoded(&json_encoded(&value)),
            value.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
            value.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#x27;"),
            value.replace('"', "\"\""),
        ];
        for form in forms {
            let text = format!("( {form} )");
            prop_assert_eq!(secret(&value).redact(&text), "( {{secret KEY}} )", "in {}", text);
        }
    }

    #[test]
    fn any_text_can_be_searched(value in r"\PC{0,8}", text in r#"[%\\&u#;25dD8e"é🙂 ]{0,40}"#) {
        let secrets = secret(&value);
        let once = secrets.redact(&text);
        prop_assert_eq!(secrets.redact(&once), once.clone());
    }
}

#[test]
fn a_secret_that_was_clipped_escaped_or_squashed_is_hidden() {
    let value = "plum[7]  \"orbit\"\n77";
    let shown = [quote(value, 80), quote(value, 7)].map(|text| secret(value).redact(&text).into_owned());
    assert_eq!(shown, ["\"{{secret KEY}}\"", "\"{{secret KEY}}…\""]);
}

#[test]
fn a_short_secret_is_hidden_only_as_a_word() {
    expect!["e123 41234 {{secret KEY}}, cvc%3D{{secret KEY}}"]
        .assert_eq(&secret("123").redact("e123 41234 123, cvc%3D123"));
}

#[test]
fn overlapping_secrets_leave_nothing_and_masks_are_left_alone() {
    let secrets = Secrets::new([("A", "secret"), ("B", "cret-42"), ("C", "")].map(|(a, b)| (a.into(), b.into())));
    assert_eq!(secrets.redact("secret-42 {{secret B}}"), "{{secret A}} {{secret B}}");
}

#[test]
fn a_common_password_is_hidden_only_as_a_parameter() {
    let (secrets, page) = (Secrets::default(), crate::fixture::page("<h1>Welcome</h1>"));
    for password in ["admin", "welcome", "tr0ub4dor"] {
        secrets.note_password(password, &page);
    }
    expect![[r#"/admin/?p=*** welcome {"p":"***"} x***"#]]
        .assert_eq(&secrets.redact(r#"/admin/?p=admin welcome {"p":"welcome"} xtr0ub4dor"#));
}

#[test]
fn json_is_redacted_throughout() {
    let mut value = json!({ "424242": [424242, "a424242", 7] });
    secret("424242").scrub_json(&mut value);
    assert_eq!(value, json!({ "{{secret KEY}}": ["{{secret KEY}}", "a{{secret KEY}}", 7] }));
}

#[test]
fn a_secret_is_hidden_in_any_letter_case_and_unicode_form() {
    let secrets = secret("Zoé.Straße-7");
    for echo in [
        "zoé.straße-7",
        "ZOÉ.STRASSE-7",
        "Zoe\u{301}.Straße-7",
        "zoe.strasse-7",
        "Ｚｏé.Straße-７",
        "ZO%C3%89.STRASSE-7",
    ] {
        assert_eq!(secrets.redact(&format!("( {echo} )")), "( {{secret KEY}} )", "{echo}");
    }
}

#[test]
fn a_plain_word_is_hidden_in_another_case_only_if_the_page_lacked_it() {
    let page = crate::fixture::page("<h1>Admin</h1><input>");
    let field = page.controls().next().unwrap();
    for (value, echo, shown) in [("Lovelace", "LOVELACE", "{{secret KEY}}"), ("admin", "Admin", "Admin")] {
        let secrets = secret(value);
        secrets.note_typing(field, value);
        assert_eq!(secrets.redact(echo), shown);
    }
}

#[test]
fn a_page_cannot_hide_plain_words_or_crowd_out_a_typed_password() {
    let secrets = Secrets::default();
    secrets.note_password("tr0ub4dor", &crate::fixture::page(""));
    (0..MAX_LEARNED + 1).for_each(|number| secrets.note_found_password(&format!("filler-{number}")));
    secrets.note_found_password("Cancel");
    assert_eq!(secrets.redact("tr0ub4dor Cancel p=Cancel"), "*** Cancel p=***");
}

#[test]
fn a_file_name_is_redacted_although_the_browser_changed_its_marks() {
    assert_eq!(secret("plum/orbit:77").redact_file_name("for plum_orbit_77.csv"), "{{secret KEY}}.csv");
}

#[test]
fn a_secret_is_hidden_in_base64_wherever_it_begins() {
    let shown = ["", "a:", "ada:"].map(|user| {
        secret("plum-orbit-77").redact(&BASE64_STANDARD_NO_PAD.encode(format!("{user}plum-orbit-77"))).into_owned()
    });
    assert_eq!(
        shown,
        ["{{secret KEY, in Base64}}w", "YTp{{secret KEY, in Base64}}", "YWRhOn{{secret KEY, in Base64}}c"]
    );
}

#[test]
fn an_invisible_mark_is_hidden_within_a_secret_and_kept_around_it() {
    assert_eq!(secret("plum-77").redact("\u{2063}pl\u{200b}um-77\u{2063}"), "\u{2063}{{secret KEY}}\u{2063}");
}
