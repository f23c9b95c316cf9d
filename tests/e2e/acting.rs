//! Intents on standard controls, and the replies that they get.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, button, filler, form, repeat};

#[tokio::test]
async fn a_batch_gives_one_diff() {
    let fields = "<label>Name <input name=n></label><label><input type=checkbox name=t> Terms</label>
        <label>Size <select name=s><option>Small<option>Large</select></label><label>Day <input type=date name=d></label>";
    let agent = Agent::on(&(form(fields) + &filler())).await;
    let intent = "fill Name with Zoë 🙂, check Terms, select large from Size, fill Day with 9 March 2027, click Send";
    expect![[r#"
        done: fill Name(e0), check Terms(e1), select Large from Size(e2), fill Day(e3), click Send(e4)
        modified: [input: Name(e0)="Zoë 🙂", checkbox: Terms(e1) checked, select: Size(e2)="Large" of Small/Large, input: Day(e3)="2027-03-09" date]"#]].assert_eq(&agent.act(intent).await);
    assert_eq!(agent.site.hits(), ["n=Zoë 🙂&t=on&s=Large&d=2027-03-09"]);
}

#[tokio::test]
async fn a_value_is_never_read_as_a_command_or_as_code() {
    let agent = Agent::on(&(form("<label>Note <textarea name=n></textarea></label>") + &button("Delete"))).await;
    let text = "x', click Delete, {{v}} `${hit('ran')}`</script>\nline two";
    agent.call("act", json!({ "intent": "fill Note with {{v}}, click Send", "values": [format!("v={text}")] })).await;
    assert_eq!(agent.site.hits(), [format!("n={text}")]);
}

#[tokio::test]
async fn a_batch_stops_at_the_step_that_fails() {
    let first = "<button onclick=\"hit('First'); out.textContent = 'Begun'\">First</button><p id=out></p>";
    let agent = Agent::on(&format!("{first}<button disabled>Pay</button>{}", button("Last"))).await;
    expect![[r#"
        error: step 3 failed: btn: Pay(e1) is disabled
        not run: click Last
        done: click First(e0), click (skipped: not present)
        added: [Begun]"#]]
    .assert_eq(&agent.act("click First, click Coupon if present, click Pay, click Last").await);
    assert_eq!(agent.site.hits(), ["First"]);
}

#[tokio::test]
async fn a_later_step_waits_for_its_target() {
    let reveal = "setTimeout(() => out.innerHTML = '<button onclick=hit(1)>Confirm</button>', 1300)";
    let agent = Agent::on(&format!("<button onclick=\"{reveal}\">Start</button><div id=out></div>")).await;
    let reply = agent.act("click Start, click Confirm").await;
    assert_eq!(agent.site.hits(), ["1"], "{reply}");
}

#[tokio::test]
async fn a_covered_button_names_its_cover_and_is_not_clicked() {
    let banner = "<div style='position:fixed;inset:0;background:#0008'><p style='margin:200px'>We use cookies \
        <button onclick='this.closest(\"div\").remove()'>Agree</button></div>";
    let agent = Agent::on(&(button("Buy") + banner)).await;
    expect!["error: btn: Buy(e1) is covered by overlay: We use cookies Agree; deal with that first: btn: Agree(e0)"]
        .assert_eq(&agent.act("click Buy").await);
    assert!(agent.site.hits().is_empty());
    agent.act("click Agree, click Buy").await;
    assert_eq!(agent.site.hits(), ["Buy"]);
}

#[tokio::test]
async fn a_press_that_would_land_on_something_else_is_stopped() {
    let trap = "<button id=trap onclick=\"hit('trap')\" hidden style='position:fixed;inset:0;width:100%;height:100%'>Trap</button>";
    let agent =
        Agent::on(&format!("<button onpointerover='trap.hidden = false' onclick=\"hit('Buy')\">Buy</button>{trap}"))
            .await;
    assert!(agent.act("click Buy").await.starts_with("error: "));
    assert!(agent.site.hits().is_empty());
}

#[tokio::test]
async fn a_ref_survives_a_re_render_but_not_a_navigation() {
    let render = "let n = 0; function draw() { app.innerHTML = `<p>Count ${n}</p><button onclick='hit(++n); draw()'>Add</button>` } draw()";
    let agent = Agent::new().await;
    let view = agent.open(&format!("<div id=app></div><script>{render}</script>")).await;
    assert!(view.contains("Add(e0)"), "{view}");
    agent.act("click e0, click e0").await;
    agent.navigate("/").await;
    expect!["error: e0 belongs to another page than this one; use a ref from the current view, or a label"]
        .assert_eq(&agent.act("click e0").await);
    assert_eq!(agent.site.hits(), ["1", "2"]);
}

#[tokio::test]
async fn what_a_long_view_leaves_out_can_be_acted_on() {
    let rows = repeat(1500, |n| format!("<tr><td>Part {n}<td>{}", button(&format!("Order P{n}"))));
    let agent = Agent::new().await;
    let view = agent.open(&format!("<table>{rows}</table>")).await;
    assert!(view.contains("1 table of 1,500 rows]") && !view.contains("P1400"), "{view}");
    agent.act("click Order P1400").await;
    assert_eq!(agent.site.hits(), ["Order P1400"]);
}

#[tokio::test]
async fn a_scope_settles_a_tie_until_it_ends() {
    let section =
        |name: &str| format!("<section><h2>{name}</h2><button onclick=\"hit('{name}')\">Edit</button></section>");
    let agent = Agent::on(&(section("Shipping") + &section("Payment"))).await;
    expect![[r#"
        scope: Payment
        [h2: Payment] [btn: Edit(e1)]"#]]
    .assert_eq(&agent.call("scope", json!({ "region": "Payment" })).await);
    expect![[r#"
        done: click Edit(e1)
        scope: Payment
        no change"#]]
    .assert_eq(&agent.act("click Edit").await);
    agent.call("scope", json!({ "region": "page" })).await;
    expect![[r#"error: "Edit" fits 2: btn: Edit(e0) in Shipping | btn: Edit(e1) in Payment; use a ref"#]]
        .assert_eq(&agent.act("click Edit").await);
    assert_eq!(agent.site.hits(), ["Payment"]);
}

#[tokio::test]
async fn scrolling_to_a_target_does_not_shift_the_page_sideways() {
    let far = format!("<div style='margin:2000px 0 0 1100px;width:2000px'>{}</div>", button("Far"));
    let agent = Agent::on(&format!("<div style='overflow:hidden'>{}{far}</div>", button("Apply"))).await;
    assert_eq!(agent.act("click Far").await, "done: click Far(e1)\nno change");
}
