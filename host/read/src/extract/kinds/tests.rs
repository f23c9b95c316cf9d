use expect_test::{Expect, expect};

use crate::extract::Format;
use crate::extract::testing::reply;

#[track_caller]
fn check(html: &str, what: &str, expected: Expect) {
    expected.assert_eq(&reply(html, what, Format::Text));
}

#[test]
fn links_and_buttons_come_with_refs() {
    let html =
        "<a href=/a>Reports</a> <a href=//b.test/>Out</a><a href=/h hidden>Hidden</a><button disabled>Pay</button>
        <ul><li>Ada <button>Delete</button><li>Bo <button>Delete</button></ul>";
    check(
        html,
        "all links",
        expect![[r#"
        extractor: links, 2 records
        text | url
        Reports(e0) | /a
        Out(e1) | https://b.test/"#]],
    );
    check(
        html,
        "buttons",
        expect![[r#"
        extractor: buttons, 3 records
        Pay(e0) | disabled
        Delete(e1) | row: Ada Delete
        Delete(e2) | row: Bo Delete"#]],
    );
    expect![[r#"
        extractor: links, 2 records
        [{"ref":"e0","text":"Reports","url":"https://example.test/a"},{"ref":"e1","text":"Out","url":"https://b.test/"}]"#]].assert_eq(&reply(html, "links", Format::Json));
}

#[test]
fn spans_are_expanded_and_tables_told_apart() {
    let html = "<table><caption>Sales</caption><tr><th rowspan=2>Region<th colspan=2>2026<tr><th>Q1<th>Q2
        <tr><td rowspan=2>North<td>10<td>11<tr><td colspan=2>12</table><table><tr><td>a<td>b</table>";
    check(
        html,
        "tables",
        expect![[r#"
        extractor: tables, 3 records
        [table: 1 Sales]
        Region | 2026 Q1 | 2026 Q2
        North | 10 | 11
        North | 12 | 12
        [table: 2]
        column 1 | column 2
        a | b"#]],
    );
    expect![[r#"
        extractor: tables, 3 records
        table,Region,2026 Q1,2026 Q2,column 1,column 2
        1 Sales,North,10,11,,
        1 Sales,North,12,12,,
        2,,,,a,b"#]]
    .assert_eq(&reply(html, "tables", Format::Csv));
}

#[test]
fn a_box_in_the_header_names_no_column() {
    let html = "<table><tr><th><input type=checkbox><th>Name<tr><td><input type=checkbox checked><td>Ada</table>";
    check(
        html,
        "tables",
        expect![[r#"
        extractor: tables, 1 record
        column 1 | Name
        yes | Ada"#]],
    );
}

#[test]
fn a_form_is_its_questions() {
    let html = "<form><div><label>Email * <input type=email value=ada aria-invalid=true></label>
        <small>We never share it</small><p class=field-error>Enter an address</p></div>
        <label>Password <input type=password value=hunter2 required></label>
        <div><p>Do you need a visa?</p><label><input type=radio name=v> Yes</label>
        <label><input type=radio name=v checked> No</label></div>
        <label>Size <select><option>S<option>M</select></label><label><input type=checkbox checked> News</label>
        <button>Send</button></form><input placeholder=Search>";
    check(
        html,
        "form fields",
        expect![[r#"
        extractor: forms, 7 records
        [form: 1]
        question | type
        Email *(e0) | email | value: ada | hint: We never share it | error: Enter an address | required
        Password(e1) | password | required | filled
        Do you need a visa?(e2) | radio | value: No | options: Yes; No
        Size(e3) | select | value: S | options: S; M
        News(e4) | checkbox | checked
        Send(e5) | submit
        [form: none]
        question | type
        Search(e6) | text"#]],
    );
}

#[test]
fn text_is_markdown() {
    let html = "<h1>Retries</h1><p>Wait <b>long</b>er<br>each <a href=/t>time</a>.</p><p hidden>No</p>
        <ol><li>One<ul><li>Inner</ul><li>Two</ol><blockquote>Quoted</blockquote><pre>if a[0] {\n    b\n}</pre>
        <table><tr><th>Try<th>Wait<tr><td>1<td>2 s</table>";
    check(
        html,
        "text",
        expect![[r#"
            extractor: text, 6 paragraphs
            # Retries

            Wait **long**er
            each [time](/t).

            1. One
               - Inner
            2. Two

            > Quoted

            ```
            if a[0] {
                b
            }
            ```

            | Try | Wait |
            |-|-|
            | 1 | 2 s |"#]],
    );
}

#[test]
fn headings_images_and_metadata() {
    let html = r#"<html lang=en><title>Shop</title><meta name=description content="All hats"><meta name=csrf-token content=x>
        <script type="application/ld+json">{"@type": "Store"}</script><h1>Hats</h1><h2>Caps</h2>
        <figure><img alt=Cap src="data:," data-src=/cap.png><figcaption>Our cap</figcaption></figure>"#;
    check(
        html,
        "headings",
        expect![[r#"
        extractor: headings, 2 records
        level | text
        1 | Hats
        2 | Caps"#]],
    );
    check(
        html,
        "images",
        expect![[r#"
        extractor: images, 1 record
        alt | url | size | caption
        Cap | /cap.png | 20x20 | Our cap"#]],
    );
    check(
        html,
        "metadata",
        expect![[r#"
        extractor: metadata
        title = Shop
        url = https://example.test/
        language = en
        description = All hats
        json-ld:
        @type
        Store"#]],
    );
}

#[test]
fn a_heading_across_a_table_names_no_column() {
    let html = "<table><tr><th colspan=2>Fruit<tr><td>Apple<td>3</table>";
    check(html, "table", expect![["extractor: tables, 2 records\ncolumn 1 | column 2\nFruit | Fruit\nApple | 3"]]);
}
