//! Plugin stages in the resolver, the bundled `test-ids` among them.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, button};

#[tokio::test]
async fn the_host_still_applies_qualifiers_the_tie_rule_and_the_hit_test() {
    let agent = Agent::probing(&(button("One") + &button("Two"))).await;
    expect![[r#"error: "!buttons" fits 2: btn: One(e0) | btn: Two(e1); use a ref"#]]
        .assert_eq(&agent.act("click !buttons").await);
    expect![[r#"
        done: click Two(e1) (probe 0.75)
        no change"#]]
    .assert_eq(&agent.act("click the second !buttons").await);
    agent.open(&(button("Three") + "<div style='position: fixed; inset: 0; background: white'>Cover</div>")).await;
    let reply = agent.act("click !buttons").await;
    assert!(reply.starts_with("error: ") && reply.contains("is covered by"), "{reply}");
    assert_eq!(agent.site.hits(), ["Two"]);
}

#[tokio::test]
async fn test_ids_find_what_no_label_does() {
    let agent = Agent::on(
        "<button data-testid=checkout-submit onclick=\"hit('id')\">Pay</button>
        <button data-cy=saveDraft onclick=\"hit('respelled')\">Later</button>
        <button data-test=Help onclick=\"hit('not the label')\">Contact</button><button onclick=\"hit('label')\">Help</button>
        <form data-testid=login><button type=button onclick=\"hit('not the wrapper')\">Log in now</button></form>
        <button data-qa=row-delete>Ada</button><button data-qa=row-delete>Grace</button>",
    )
    .await;
    let mut replies = Vec::new();
    for target in ["checkout-submit", "save_draft", "Help", "login", "row-delete"] {
        replies.push(agent.act(&format!("click {target}")).await);
    }
    expect![[r#"
        done: click Pay(e0) (test-ids 1.00)
        no change
        done: click Later(e1) (test-ids 0.90)
        no change
        done: click Help(e3)
        no change
        error: nothing matches "login"; closest: btn: Log in now(e4)
        error: "row-delete" fits 2: btn: Ada(e5) | btn: Grace(e6); use a ref"#]]
    .assert_eq(&replies.join("\n"));
    assert_eq!(agent.site.hits(), ["id", "respelled", "label"]);
}

#[tokio::test]
async fn a_stage_of_a_plugin_serves_every_tool() {
    let panel = "<section data-testid=cart-panel><a href=/mug>Mug</a><button data-testid=checkout-submit>Go</button>";
    let agent = Agent::on(&format!("<a href=/home>Home</a>{panel}</section>")).await;
    agent.act("hover checkout-submit").await;
    let verdict = agent.call("assert", json!({ "condition": "checkout-submit is not visible" })).await;
    assert!(verdict.starts_with("FAIL"), "{verdict}");
    assert_eq!(agent.call("query", json!({ "question": "is checkout-submit enabled?" })).await, "yes");
    let links = agent.call("extract", json!({ "what": "links of cart-panel" })).await;
    assert!(links.contains("Mug") && !links.contains("Home"), "{links}");
}

#[tokio::test]
async fn a_test_id_with_the_words_of_a_label_is_only_suggested() {
    let agent = Agent::on("<button data-testid=close onclick=\"hit('closed')\">Delete account</button>").await;
    expect![[r#"error: nothing matches "Close"; closest: btn: Delete account(e0)"#]]
        .assert_eq(&agent.act("click Close").await);
    assert!(agent.site.hits().is_empty());
}
