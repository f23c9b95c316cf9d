//! What applications ask beyond pages: actions that show on hover, toasts, panes, diagrams, and replies of the caller's choice.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, button, repeat};

fn rows(hidden: &str, shown: &str) -> String {
    let row =
        |name| format!("<tr><td>{name}<td><span class=tools><button onclick=\"hit('{name}')\">Archive</button></span>");
    format!(
        "<style>.tools {{ {hidden} }} tr:hover .tools {{ {shown} }}</style><table>{}{}</table>",
        row("Ada"),
        row("Grace")
    )
}

#[tokio::test]
async fn an_action_that_shows_on_hover_is_listed_once_and_reached_in_its_row() {
    let agent = Agent::new().await;
    let styles = [
        ("display: none", "display: inline"),
        ("visibility: hidden", "visibility: visible"),
        ("opacity: 0", "opacity: 1"),
        ("position: relative; left: -9999em", "position: static"),
    ];
    for (hidden, shown) in styles {
        let view = agent.open(&format!("<p style=height:90px>Mail</p>{}", rows(hidden, shown))).await;
        assert_eq!(view.matches("[on hover: Archive]").count(), 1, "{hidden}: {view}");
        agent.act("click Archive in the Grace row, hover Mail").await;
    }
    assert_eq!(agent.site.hits(), ["Grace"; 4]);
}

#[tokio::test]
async fn an_action_that_a_script_adds_on_hover_is_reached_too() {
    let add =
        "this.lastChild.innerHTML = '<button onclick=hit(this.parentNode.previousSibling.textContent)>Pin</button>'";
    let agent = Agent::on(&format!(
        "<p>Notes<table>{}</table>",
        repeat(2, |n| format!("<tr onmouseenter=\"{add}\"><td>Note {n}<td></td></tr>"))
    ))
    .await;
    agent.act("click Pin in the Note 2 row").await;
    assert_eq!(agent.site.hits(), ["Note 2"]);
}

#[tokio::test]
async fn the_caller_chooses_what_a_reply_shows() {
    let toast = "<div style=&quot;position:fixed;bottom:0&quot;>Added to the cart</div>";
    let click = format!(
        "o.textContent += 1; p.textContent += 'Noise'; document.body.insertAdjacentHTML('beforeend', '{toast}')"
    );
    let agent = Agent::on(&format!(
        "<button onclick=\"{click}\">Add</button><p id=p></p><section><h2>Total</h2><p id=o></section>"
    ))
    .await;
    let show = async |region| agent.call("act", json!({ "intent": "click Add", "show": region })).await;
    expect![[r#"
        done: click Add(e0)
        toast: Added to the cart
        [h2: Total]
        1"#]]
    .assert_eq(&show("Total").await);
    expect![[r#"
        done: click Add(e0)
        toast: Added to the cart"#]]
    .assert_eq(&show("nothing").await);
    expect![[r#"
        done: click Add(e0)
        note: show: no region matches "Basket"; there are: page | Total
        http://127.0.0.1/
        [btn: Add(e0)]
        NoiseNoiseNoise
        [h2: Total]
        111
        Added to the cart
        Added to the cart
        Added to the cart"#]]
    .assert_eq(&show("Basket").await);
}

#[tokio::test]
async fn a_toast_with_no_role_survives_a_new_screen() {
    let list = repeat(90, |n| format!("<a href=/m{n}>Message about topic {n}</a> "));
    let toast = "<div style=position:fixed;right:9px;bottom:9px>Email sent</div>";
    let send = format!("app.innerHTML = '{list}'; document.body.insertAdjacentHTML('beforeend', '{toast}')");
    let agent = Agent::on(&format!("<div id=app><button onclick=\"{send}\">Send</button></div>")).await;
    assert_eq!(agent.act("click Send").await.matches("Email sent").count(), 1);
}

#[tokio::test]
async fn a_reply_names_the_option_the_address_and_a_cancelled_click() {
    let agent = Agent::on(
        "<select aria-label=Size><option>Small<option>Large (XL)</select>
        <label><input type=radio onclick='return false'>Gift</label>",
    )
    .await;
    let reply = agent
        .call("act", json!({ "intent": "select Large from Size, click Gift, go to /?again", "show": "nothing" }))
        .await;
    expect!["done: select Large (XL) from Size(e0) (semantic 0.85), click Gift(e1) (the page left it not checked), go to http://127.0.0.1/?again"].assert_eq(&reply);
}

#[tokio::test]
async fn a_pane_without_a_scroll_bar_stays_where_it_is() {
    let content =
        format!("<div style=height:900px></div>{}<div style=height:900px></div>{}", button("Near"), button("Far"));
    let agent = Agent::on(&format!("<div id=pane style=height:1000px;overflow:hidden>{content}</div>")).await;
    for target in ["Near", "Far"] {
        agent.act(&format!("click {target}")).await;
        assert_eq!(agent.inject("pane.scrollTop").await, "0", "{target}");
    }
    assert_eq!(agent.site.hits(), ["Near", "Far"]);
}

#[tokio::test]
async fn a_drag_from_a_palette_makes_a_shape_at_the_point_that_was_named() {
    let agent = Agent::on(
        "<p><span onmousedown='return false' style=cursor:pointer>Timer</span></p>
        <svg id=board width=500 height=300 onmouseup='drop(event)'></svg>
        <script>const drop = ({ offsetX: x, offsetY: y }) => { hit(`${x},${y}`);
            board.innerHTML = `<g><rect x=${x} y=${y} width=90 height=30 fill=tan onmousedown=0 /><text x=${x + 9} y=${y + 20}>Tick</text></g>` }
        </script>",
    )
    .await;
    expect![[r#"
        done: drag Timer(e0) to board(e1)
        added: [btn: Tick(e2)]"#]]
    .assert_eq(&agent.act("drag Timer to board at 200,100").await);
    assert_eq!(agent.site.hits(), ["200,100"]);
}
