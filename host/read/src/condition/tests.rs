use expect_test::expect;
use kashsearch_page::refs::Refs;
use kashsearch_page::{Page, fixture};
use kashsearch_resolve::Proposals;
use kashsearch_text::values::Values;
use proptest::prelude::*;

use super::*;

const PAGE: &str = r#"<title>Team Dashboard</title><nav><a href=/a>Reports</a> <a href=/b>Billing</a></nav>
    <main><h1>Overview</h1><a href=/c>Terms and Conditions</a><dl><dt>Balance<dd>$1,204.50<dt>Sync<dd>Off</dl>
    <p>Payment unsuccessful</p><p>Order <b>10</b>42</p><p>Total: 7</p><p>No results</p><p>Report is ready</p>
    <label>Email * <input value="ada@example.test"></label><label>Note <input></label>
    <label>Password <input type=password value=x></label><label><input type=checkbox checked> Alerts</label>
    <label>Size <select><option>Small<option selected>Large</select></label>
    <button disabled>Upgrade</button><button aria-label=Close></button><p hidden>Secret offer</p>
    <button>Copy <span style="opacity:0">Copied</span></button><button hidden>Retry</button><i class=spinner></i>
    <table><tr><th>Name<th>Action<tr><td>Ada<td><button>Delete</button>
    <tr><td>Grace<td><button disabled>Delete</button></table></main>"#;

fn verdict(condition: &str) -> Result<Verdict, ConditionError> {
    let page = fixture::page_with(PAGE, |summary| summary.url = "https://example.test/caf%C3%A9/42?tab=1".into());
    judged(&page, condition, &Values::default())
}

fn judged(page: &Page, condition: &str, values: &Values) -> Result<Verdict, ConditionError> {
    evaluate(
        &Condition::parse(condition, values)?,
        &mut Finder::new(page, &mut Refs::default(), &Proposals::default()),
        &log(),
    )
}

fn log() -> Vec<Entry> {
    let request = |method: &str, address: &str, status: u16| {
        Entry::Request(kashsearch_report::log::Request {
            method: method.into(),
            url: format!("https://example.test{address}"),
            address: address.into(),
            status: Some(status),
            outcome: status.to_string(),
            has_failed: status >= 400,
            is_data: true,
        })
    };
    let message = |level: &str| Entry::Console { level: level.into(), text: "Lost".into() };
    let saves = [request("POST", "/api/save", 500), request("POST", "/api/save?v=2", 201)];
    [saves, [request("GET", "/api/save-draft", 200), message("warning")]].concat()
}

#[test]
fn requests_and_the_console() {
    let conditions = "Request ID visible and no console errors and 1 failed request; there are no failed requests; at most 1 failed request and not 1 console error; \
        request POST /api/save is 201; the request to /api/save was 2xx; request post /api/* is not 201; \
        request GET /api/save is not 500; Request ID is 201; No console errors visible";
    check_on(
        "<p>Request ID: 201</p>",
        conditions,
        expect![[r#"
        Request ID visible and no console errors and 1 failed request: PASS
        there are no failed requests: FAIL: 1 failed request: POST /api/save 500
        at most 1 failed request and not 1 console error: PASS
        request POST /api/save is 201: PASS
        the request to /api/save was 2xx: PASS
        request post /api/* is not 201: FAIL: POST /api/save?v=2 201
        request GET /api/save is not 500: FAIL: no GET to "/api/save" was answered since the page opened; newest first: GET /api/save-draft 200 | POST /api/save?v=2 201 | POST /api/save 500
        Request ID is 201: PASS
        No console errors visible: FAIL: no "No console errors" on the page
    "#]],
    );
}

#[track_caller]
fn check_on(html: &str, conditions: &str, expect: expect_test::Expect) {
    let page = fixture::page(html);
    let reply = |condition: &str| match judged(&page, condition, &Values::default()) {
        Ok(verdict) => format!("{condition}: {verdict}\n"),
        Err(error) => format!("{condition}: error: {error}\n"),
    };
    expect.assert_eq(&conditions.split(';').map(str::trim).map(reply).collect::<String>());
}

#[test]
fn keywords_may_be_a_value() {
    let conditions =
        "Status is Not started; Status is not started; Status is not Done; Access is Hidden; Access is hidden";
    check_on(
        "<dl><dt>Status<dd>Failed<dt>Access<dd>Hidden</dl>",
        conditions,
        expect![[r#"
        Status is Not started: FAIL: "Status" is "Failed"
        Status is not started: PASS
        Status is not Done: PASS
        Access is Hidden: PASS
        Access is hidden: PASS
    "#]],
    );
    check_on(
        "<dl><dt>Status<dd>Not started<dt>Access<dd>Public</dl>",
        conditions,
        expect![[r#"
        Status is Not started: PASS
        Status is not started: PASS
        Status is not Done: PASS
        Access is Hidden: FAIL: "Access" is "Public"
        Access is hidden: FAIL: "Access" is visible
    "#]],
    );
    check_on(
        "<dl><dt>Status<dd>Failed<dt>Review<dd>Not started</dl>",
        "Status is not started",
        expect![[r#"
        Status is not started: error: "Status" is "Failed", so the condition holds only if "not started" is not meant as the value; put the value in quotes
    "#]],
    );
}

#[test]
fn a_dialog_of_nearly_that_name_is_not_absent() {
    check_on(
        "<div role=dialog aria-label=Cookies><p>We use cookies</p><button>OK</button></div>",
        "cookie dialog is hidden; the cookie banner is gone; Cookies dialog is hidden; the Billing dialog is hidden",
        expect![[r#"
            cookie dialog is hidden: error: nothing is named "cookie dialog", but dialog: Cookies is there; name it by its own words, or by its role alone
            the cookie banner is gone: error: nothing is named "the cookie banner", but dialog: Cookies is there; name it by its own words, or by its role alone
            Cookies dialog is hidden: FAIL: dialog: Cookies is visible
            the Billing dialog is hidden: PASS
        "#]],
    );
}

#[test]
fn a_control_needs_its_whole_label() {
    check_on(
        "<button>Close account</button><a href=/i>Inbox (3)</a><button>Sign in</button>",
        "Close button visible; Close button not visible; Inbox link visible; Log in visible; Close is enabled",
        expect![[r#"
            Close button visible: FAIL: no "Close button" on the page
            Close button not visible: PASS
            Inbox link visible: PASS
            Log in visible: FAIL: no "Log in" on the page
            Close is enabled: FAIL: no control or value is labelled "Close"; closest: btn: Close account(e0)
        "#]],
    );
}

/// The conditions, parted by `;`, whose verdict is not `holds`.
fn strays(conditions: &str, holds: bool) -> Vec<(&str, Result<Verdict, ConditionError>)> {
    let judged = conditions.split(';').map(str::trim).map(|condition| (condition, verdict(condition)));
    judged.filter(|(_, verdict)| !verdict.as_ref().is_ok_and(|verdict| verdict.holds == holds)).collect()
}

#[test]
fn true_conditions_pass() {
    let conditions = r#"page title contains dashboard; title is Team Dashboard; the title should not contain Login;
        title matches ^team \w+$; url contains café; url is /café/42?tab=1; url starts with example.test;
        url ends with tab=1; url matches /\d+\?/; page contains successful;
        body contains Overview; page text does not contain Secret;
        Overview visible; The Overview heading is visible.; Order 1042 is shown; Terms and Conditions visible;
        Report is ready visible; No results visible; Close visible; Large visible; Overview to appear;
        Secret offer is not visible; not Secret offer visible; Retry is hidden; Zeppelin to disappear;
        the Save button is not visible; dialog is closed; Upgrade is disabled; Upgrade button is not enabled;
        Alerts is checked; Alerts checked; Large is selected; Note is empty; Password is filled; Sync is off;
        Email is ADA@example.test; the value of Email contains @example; Size is "Large"; Email is not bo@example.test;
        Balance is $1,204.50; Balance is over 1000; Total is 7; Total < 8; the heading is Overview;
        Delete in the Grace row is disabled; the Delete button for Ada is enabled; Delete in the Linus row not visible;
        3 links; there are at least 2 rows; 2 links in the nav; the table has 2 rows; link count is 3; no images;
        2 Delete buttons; 2 disabled buttons; rows > 1; 3 links visible; 0 Save buttons; 2 or more rows;
        title contains Team and url does not contain login; Zeppelin visible or Overview visible;
        the second Delete button is disabled; Delete next to Ada is enabled; 1 row with Grace;
        Terms and Conditions visible and 3 links"#;
    assert_eq!(strays(conditions, true), []);
}

#[test]
fn false_and_unclear_conditions_fail() {
    let conditions = r#"title contains Login; title is Team; url is /café; url is /; page contains Secret offer;
        Payment successful visible; Order 104 visible; Order 1041 visible; $1,204 visible; Secret offer visible;
        Copied visible; Small visible; ada@example.test visible; Reports button visible; Reports button is gone;
        1042 Total visible;
        Not found visible; not found visible; No errors found visible; Overview not visible; not Overview visible;
        the Upgrade button is not visible; the Upgrade button at the top is not visible; spinner not visible;
        the first Delete button is gone; Upgrade and Zeppelin are not visible; the Upgrade button in the blue bar is gone;
        Zeppelin is disabled; Zeppelin is not disabled; not Zeppelin is checked; Zeppelin is not x; Retry is enabled;
        Upgrade is not checked; Delete is enabled; Delete is disabled; Alert is checked; Mail is ada@example.test;
        Email is ada; Password is x; Password is not y; Total is 70; Total is over 7; Size is Small; e99 not visible;
        title does not contain Team and nonsense; title does not contain Team or Login; 4 links; 3 rows; no links;
        no links in the sidebar; title contains Team and 4 links; dialog is open"#;
    assert_eq!(strays(conditions, false), []);
}

#[test]
fn a_number_is_read_in_the_language_around_it() {
    let judge = |language: &str, value: &str, condition: &str| {
        let page = fixture::page(&format!("<html lang=en><dl lang='{language}'><dt>Sum<dd>{value}</dl>"));
        let verdict = judged(&page, condition, &Values::default());
        verdict.map_or_else(|error| error.to_string(), |verdict| verdict.holds.to_string())
    };
    assert_eq!(judge("de", "1.234 €", "Sum is under 2"), "false");
    assert_eq!(judge("de", "1.234,56 €", "Sum is over 1,000"), "true");
    assert_eq!(judge("en", "1.2M", "Sum is under 100"), "false");
    assert_eq!(judge("en", "($5.00)", "Sum is under 0"), "true");
    assert_eq!(judge("en", "$1,500", "Sum is over $1.2k"), "true");
    for condition in ["Sum is under 2", "Sum is not under 2"] {
        assert!(judge("", "1.234 €", condition).starts_with("\"1.234 €\" can be read as 1.234 or as 1234"));
    }
}

#[test]
fn what_is_not_understood_is_an_error() {
    let texts =
        ["", "Overview", "visible", "not visible", "is visible", "the page is nice", "15 results", "title contains"];
    for text in texts.into_iter().chain([r#"title contains """#, r#""" not visible"#, "the vibes are good"]) {
        assert!(matches!(verdict(text), Err(ConditionError::NotUnderstood(_))), "{text}: {:?}", verdict(text));
    }
    assert!(matches!(verdict("url matches */a"), Err(ConditionError::BadPattern { .. })));
    assert_eq!(verdict(&"a".repeat(3000)), Err(ConditionError::TooLong));
}

#[test]
fn a_failure_gives_the_actual_state() {
    let conditions =
        "title is Home;Order 1041 visible;Secret offer visible;Upgrade enabled;Delete enabled;Mail is x;4 links";
    let replies: Vec<_> = conditions.split(';').map(|condition| verdict(condition).unwrap().to_string()).collect();
    expect![[r#"
        FAIL: title is "Team Dashboard"
        FAIL: no "Order 1041" on the page; closest: "Order 1042"
        FAIL: "Secret offer" is hidden
        FAIL: btn: Upgrade(e0) is disabled
        FAIL: several have that name: btn: Delete(e0) is enabled | btn: Delete(e1) is disabled; name one by its ref or row
        FAIL: no control or value is labelled "Mail"; closest: input: Email *(e0)="ada@example.test"
        FAIL: 3 links"#]].assert_eq(&replies.join("\n"));
}

#[test]
fn a_value_is_never_read_as_a_part_of_the_condition() {
    let page = fixture::page(
        r#"<title>a.b</title><label>User <input value='27" monitor'></label><label>Note <input></label>
        <p>Trip</p><p>Salt and Pepper</p><p>the 27" screen</p><button>Save</button>"#,
    );
    let cases = [
        ("User is {{u}}", "Bob or Trip visible"),
        ("User is {{u}}", "not Bob"),
        ("Note is {{u}}", "empty"),
        ("{{u}} visible", "not Zeppelin"),
        ("{{u}} visible", "button"),
        ("{{u}} visible", "Save button"),
        ("title matches {{u}}", "a.*"),
        ("User is \"{{u}}\"", "27\" monitor"),
        ("\"the {{u}} screen\" visible and Trip visible", "27\""),
        ("{{u}} visible", "Salt and Pepper"),
        ("{{u}} is enabled", "Save"),
        ("{{u}} button visible", "Save"),
        ("title matches ^{{u}}$", "a.b"),
        ("Note is {{u}}", ""),
        ("at least {{u}} buttons", "1"),
        ("{{u}} not visible", " "),
    ];
    let judge = |(template, value)| {
        let mut values = Values::default();
        values.insert("u", value);
        judged(&page, template, &values).map_or("refused".into(), |verdict| verdict.to_string())
    };
    expect![[r#"
        FAIL: input: User(e0) is "27\" monitor"
        FAIL: input: User(e0) is "27\" monitor"
        FAIL: input: Note(e0) is ""
        FAIL: no "not Zeppelin" on the page
        FAIL: no "button" on the page
        FAIL: no "Save button" on the page
        FAIL: title is "a.b"
        PASS
        PASS
        PASS
        PASS
        PASS
        PASS
        PASS
        PASS
        refused"#]]
    .assert_eq(&cases.map(judge).join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_clause_and_its_negation_never_both_pass(
        subject in prop::sample::select(&["Email", "Alerts", "Delete", "title", "Zeppelin", "Total", "“é”", "the link"]),
        claim in prop::sample::select(&["visible", "checked", "enabled", "empty", "7", "over 3", "a or b"]),
    ) {
        let holds = |condition: String| verdict(&condition).is_ok_and(|verdict| verdict.holds);
        let both = holds(format!("{subject} is {claim}")) && holds(format!("{subject} is not {claim}"));
        prop_assert!(!both);
    }
}
