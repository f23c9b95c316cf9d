//! Text as a person reads it, where only a browser's style and layout tell: the same in every tool.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Route, repeat};

async fn text_of(agent: &Agent) -> String {
    agent.call("extract", json!({ "what": "text" })).await.replace("\n\n", "\n")
}

#[tokio::test]
async fn raised_and_struck_text_is_marked_however_it_is_styled() {
    let page = "<style>sup { vertical-align: baseline; position: relative; top: -.5em }</style>
        <p>$24<sup>95</sup>
        <p>$25<span style='vertical-align: super'>95</span>
        <p style='font-size: 28px'>$26<span style='position: relative; top: -.75em; font-size: 13px'>95</span>
        <p style='font-size: 28px'>$27<span style='vertical-align: top; font-size: 13px'>95</span>
        <p style='font-size: 28px'>$28<small style='font-size: 13px'>95</small>
        <div style='display: flex'><b style='font-size: 28px'>$29</b> <b style='font-size: 13px'>95</b></div>
        <p>101<span style='vertical-align: sub'>2</span>
        <p><span style='text-decoration: line-through'><b><i>$140</i></b></span><span>$95</span>
        <p>Fee <del style='text-decoration: none; background: pink'>29</del><ins>92</ins> euros
        <p><s style='text-decoration: none'>Restyled</s>
        <p><a href=/boots>Boots <s>$140</s> $95</a>
        <p><ruby>図<rt>と</rt>書<rt>しょしょしょ</rt>館<rt>かん</rt></ruby>は休み";
    expect![[r#"
        http://127.0.0.1/
        $24^95
        $25^95
        $26^95
        $27^95
        $28 95
        $29^95
        101_2
        ~~$140~~ $95
        Fee ~~29~~ 92 euros
        Restyled
        [link: Boots ~~$140~~ $95(e0)]
        図書館は休み"#]]
    .assert_eq(&Agent::new().await.open(page).await);
}

#[tokio::test]
async fn generated_content_is_text_unless_it_only_decorates() {
    let agent = Agent::new().await;
    let sheet = ".far::after { content: ' (from afar)' }";
    agent.site.route("/far.css", Route::text(200, sheet).header("content-type", "text/css"));
    let page = r#"<link rel=stylesheet href=%other%/far.css><style>
        #publish::before { content: "Publish" } .loss::before { content: "-" } [data-unit]::after { content: " " attr(data-unit) }
        @media screen { .diff { & .add::before { content: "+"; position: absolute; left: 0 } } }
        .swap { font-size: 0 } .swap::after { content: var(--word); font-size: 16px; --word: "Replaced" }
        .icon::before { content: "\f007" } .ligature::before { content: "chevron_right"; font-family: "Material Icons" }
        .crumb::after { content: "›" } .fold::after { content: "+" } .ghost::after { content: "Ghost"; opacity: 0 }
        .tip::after { content: attr(data-tip); position: absolute } [contenteditable]::before { content: "Write here" }
        </style><button id=publish></button><p class=loss data-unit=EUR>310.00</p>
        <div class=diff><p class=add>new line</p></div><p class=swap>Old</p><p class=far>Sent</p>
        <p>She said <q>go <q>now</q></q></p><p id=host></p>
        <p><i class=icon></i><i class=ligature></i><span class='crumb ghost'>Plain</span></p>
        <button class=fold>Details</button><button class=tip data-tip='Saves it'>Save</button>
        <div contenteditable aria-label=Note></div>
        <script>host.attachShadow({mode: 'closed'}).innerHTML = '<style>b::before { content: "$" }</style><b>7</b>'</script>"#;
    expect![[r#"
        http://127.0.0.1/
        [btn: Publish(e0)]
        -310.00 EUR
        + new line
        Replaced
        Sent (from afar)
        She said “go ‘now’”
        $7
        Plain
        [btn: Details(e1)] [btn: Save(e2)]
        [input: Note(e3)]"#]]
    .assert_eq(&agent.open(page).await);
}

#[tokio::test]
async fn list_items_and_counters_have_the_numbers_that_are_drawn() {
    let agent = Agent::on(
        "<style>.law { counter-reset: part } .law > p::before { counter-increment: part; content: '§' counters(part, '.') ' ' }
        .steps { counter-reset: step 4; list-style: none } .steps li { counter-increment: step }
        .steps li::before { content: counter(step, upper-roman) ')' } .own li::marker { content: 'Q' counter(list-item) ' ' }</style>
        <ol start=4><li>Drain<li hidden>Skip<li>Close<ol type=a start=26><li>Left<li>Right<ul><li>Tight</ul></ol><li value=9>Sign</ol>
        <ol reversed><li>Silver<li>Gold</ol><ol style='list-style: none'><li>Bare</ol>
        <ol class=steps><li>Five<li>Six</ol><ol class=own><li>Why</ol>
        <div class=law><p>Scope</p><div class=law><p>Terms</p><p>Fees</p></div></div>",
    )
    .await;
    expect![[r#"
        extractor: text, 8 paragraphs
        4. Drain
        5. Close
           - z. Left
           - aa. Right
             - Tight
        9. Sign
        2. Silver
        1. Gold
        - Bare
        - V) Five
        - VI) Six
        - Q1 Why
        §1 Scope
        §1.1 Terms
        §1.2 Fees"#]]
    .assert_eq(&text_of(&agent).await);
    expect![[r#"
        http://127.0.0.1/
        4. Drain
        5. Close
        z. Left
        aa. Right | Tight
        9. Sign
        2. Silver
        1. Gold
        Bare
        V) Five
        VI) Six
        Q1 Why
        §1 Scope
        §1.1 Terms
        §1.2 Fees"#]]
    .assert_eq(&agent.call("reorient", json!({})).await);
}

#[tokio::test]
async fn numbers_follow_a_change_on_a_large_page() {
    let list = "<button onclick='list.firstChild.remove()'>Drop</button><ol id=list><li>One<li>Two<li>Three</ol>";
    let agent = Agent::on(&format!("{list}{}", repeat(1600, |n| format!("<p><b>Row {n}</b></p>")))).await;
    expect![[r#"
        done: click Drop(e0)
        removed: [1. One]"#]]
    .assert_eq(&agent.act("click Drop").await);
    assert_eq!(agent.call("assert", json!({ "condition": "\"2. Three\" is visible" })).await, "PASS");
}

#[tokio::test]
async fn formulas_and_code_are_read_in_order() {
    let fraction =
        "<math><semantics><mfrac><mn>3</mn><mn>8</mn></mfrac><annotation>\\frac38</annotation></semantics></math>";
    let hidden = "position: absolute; clip: rect(1px, 1px, 1px, 1px); width: 1px; height: 1px; overflow: hidden";
    let agent = Agent::new().await;
    let page = format!(
        "<p>A gap of {fraction} inch, or <math><msup><mn>2</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msup></math>.
        <div>Typeset <span><span style='{hidden}'>{fraction}</span><span aria-hidden=true><span style='display: inline-table'><div>8</div><div>3</div></span></span></span> too</div>
        <pre><b>def</b> f(x):\n    <b>if</b> x:\n\n        <b>return</b> <a href=/one>one</a>\n    x = <del>1</del><ins>2</ins></pre>"
    );
    expect![[r#"
        http://127.0.0.1/
        A gap of 3/8 inch, or 2^(n+1).
        Typeset 3/8 too
        def f(x):
            if x:
                return [link: one(e0)]
            x = ~~1~~ 2"#]]
    .assert_eq(&agent.open(&page).await);
    expect![[r#"
        extractor: text, 4 paragraphs
        A gap of 3/8 inch, or 2^(n+1).
        Typeset 3/8 too
        ```
        def f(x):
            if x:
                return one
            x = ~~1~~ 2
        ```"#]]
    .assert_eq(&text_of(&agent).await);
}

#[tokio::test]
async fn a_strike_through_is_a_change_and_the_label_still_reaches_it() {
    let agent = Agent::on(
        "<style>:checked + span, .done { text-decoration: line-through }</style>
        <p><label><input type=checkbox><span>Buy milk</span></label>
        <p id=task><span>Walk the dog</span><p><button onclick=\"task.className = 'done'\">Finish</button>",
    )
    .await;
    let mut replies = Vec::new();
    for intent in ["click Buy milk", "click Finish", "uncheck Buy milk"] {
        replies.push(agent.act(intent).await);
    }
    expect![[r#"
        done: click Buy milk(e0)
        modified: [checkbox: ~~Buy milk~~(e0) checked]
        done: click Finish(e1)
        modified: [~~Walk the dog~~]
        done: uncheck ~~Buy milk~~(e0)
        modified: [checkbox: Buy milk(e0)]"#]]
    .assert_eq(&replies.join("\n"));
}

#[tokio::test]
async fn every_tool_gets_the_price_in_force() {
    let agent = Agent::on(
        "<ul><li><h3>Boots</h3><p><span style='text-decoration: line-through'>$140</span> <span>$95</span>
        <li><h3>Clogs</h3><p><span>$40<sup>50</sup></span><li><h3>Mules</h3><p><span>$55</span></ul>
        <dl><dt>Total<dd><del>$300</del><ins>$24<sup>95</sup></ins></dl>",
    )
    .await;
    let calls = [
        ("query", json!({ "question": "how much are the Boots?" })),
        ("query", json!({ "question": "how much are the Clogs?" })),
        ("query", json!({ "question": "what is the total?" })),
        ("assert", json!({ "condition": "Total is under 25 and Total is over 24.9" })),
        ("extract", json!({ "what": "items" })),
    ];
    let mut replies = Vec::new();
    for (tool, arguments) in calls {
        replies.push(agent.call(tool, arguments).await);
    }
    expect![[r#"
        $95
        $40^50
        $24^95
        PASS
        extractor: items, 3 records
        title | price
        Boots | $95 | old price: $140
        Clogs | $40^50
        Mules | $55"#]]
    .assert_eq(&replies.join("\n"));
}

#[tokio::test]
async fn a_plugin_reads_the_same_text() {
    let sentence = "The notice period in this contract was changed by the board at its meeting, and is now";
    let page =
        format!("<article><h1>Terms</h1><p>{sentence} <del>30</del><ins>14</ins> days for 10<sup>6</sup> people.");
    let reply = Agent::on(&page).await.call("extract", json!({ "what": "article" })).await;
    assert!(reply.contains("is now ~~30~~ 14 days for 10^6 people."), "{reply}");
}

#[tokio::test]
async fn a_recording_finds_a_control_that_style_has_since_labelled() {
    let buttons =
        "<button class=publish onclick=\"hit('publish')\"></button><button onclick=\"hit('task')\">Buy milk</button>";
    let agent = Agent::new().await;
    agent.call("record", json!({ "command": "start flow" })).await;
    agent.open(buttons).await;
    agent.act("click publish, click Buy milk").await;
    agent.call("record", json!({ "command": "stop" })).await;
    let style = "<style>.publish::before { content: 'Go live' } button { text-decoration: line-through }</style>";
    agent.site.page("/", &format!("{style}{buttons}"));
    let reply = agent.call("replay", json!({ "id": "flow" })).await;
    assert_eq!(agent.site.hits(), ["publish", "task", "publish", "task"], "{reply}");
}
