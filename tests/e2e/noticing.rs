//! A reply tells of what a person would have seen, and of nothing that they could not.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Route, filler, repeat};

/// A page whose Go button runs `script`.
fn go(markup: &str, script: &str) -> String {
    format!("<button onclick='go()'>Go</button>{markup}{}<script>function go() {{ {script} }}</script>", filler())
}

#[tokio::test]
async fn a_toast_is_told_each_time_whatever_else_says_its_words() {
    let script = "window.toast ??= Object.assign(document.createElement('p'), { role: 'alert', textContent: 'Saved' });
        document.body.append(toast); setTimeout(() => toast.remove(), 200)";
    let agent = Agent::on(&go("<a href=/a>Saved items</a><h2>Saved</h2>", script)).await;
    for _ in 0..2 {
        assert_eq!(agent.act("click Go").await, "done: click Go(e0)\ntoast: Saved (gone)\nno change");
    }
}

#[tokio::test]
async fn a_message_that_stays_is_no_toast_though_it_is_drawn_again() {
    let script = "box.firstChild.textContent = 'Saved'; setTimeout(() => box.innerHTML = '<div>' + box.innerHTML, 50)";
    let agent = Agent::on(&go("<div id=box><p role=status></p></div>", script)).await;
    let reply = agent.act("click Go").await;
    assert!(reply.contains("Saved") && !reply.contains("toast"), "{reply}");
}

#[tokio::test]
async fn a_message_is_a_toast_only_if_it_comes_into_sight() {
    let agent = Agent::new().await;
    for (away, shown) in [("opacity:0", "opacity:1"), ("left:-9999px", "left:0"), ("top:100%", "top:50%")] {
        let markup = format!("<p id=note role=status style='position:fixed;{away}'></p>");
        let say = "note.textContent = 'Sent'; setTimeout(() => note.textContent = '', 700);";
        agent.open(&go(&markup, say)).await;
        assert!(!agent.act("click Go").await.contains("Sent"), "{away}");

        let (property, value) = shown.split_once(':').unwrap();
        let enter = format!(
            "note.animate({{ {property}: [note.style.{property}, '{value}'] }}, {{ duration: 100, fill: 'forwards' }})"
        );
        agent.open(&go(&markup, &format!("{say} {enter}"))).await;
        assert!(agent.act("click Go").await.contains("toast: Sent (gone)"), "{away}");
    }
}

#[tokio::test]
async fn a_toast_is_measured_by_its_text() {
    let agent = Agent::new().await;
    let script = "stack.innerHTML = '<p style=position:absolute>Sent</p>'; setTimeout(() => stack.innerHTML = '', 200)";
    for (overflow, is_seen) in [("visible", true), ("hidden", false)] {
        let stack = format!("<div id=stack aria-live=polite style='position:relative;overflow:{overflow}'></div>");
        agent.open(&go(&stack, script)).await;
        assert_eq!(agent.act("click Go").await.contains("toast: Sent (gone)"), is_seen, "{overflow}");
    }
}

#[tokio::test]
async fn a_toast_may_be_slotted_into_a_shadow_root() {
    let script = "const note = Object.assign(document.createElement('x-note'), { textContent: 'Sent' });
        note.attachShadow({ mode: 'closed' }).innerHTML = '<p role=alert><slot></slot></p>';
        document.body.append(note); setTimeout(() => note.remove(), 200)";
    let reply = Agent::on(&go("", script)).await.act("click Go").await;
    assert!(reply.contains("toast: Sent (gone)"), "{reply}");
}

#[tokio::test]
async fn what_a_control_announces_is_no_toast() {
    let markup = "<ul role=listbox aria-live=polite><li id=city role=option>Oslo</ul>
        <span id=month role=button aria-live=polite>May</span>";
    let script = "const show = (...texts) => ([city.textContent, month.textContent] = texts);
        show('Bern', 'June'); setTimeout(show, 200, 'Oslo', 'May')";
    assert_eq!(Agent::on(&go(markup, script)).await.act("click Go").await, "done: click Go(e0)\nno change");
}

#[tokio::test]
async fn text_in_the_colour_of_an_ancestor_stays_out() {
    let page = "<style>.sea { background: navy } .sea i { color: navy }</style>
        <div style=background:black><p>Black on black</p><p style=color:white>White on black</p></div>
        <div class=sea><p><i>Navy on navy</i></p></div><p style=color:navy>Navy on white</p>";
    expect![[r#"
        http://127.0.0.1/
        White on black
        Navy on white"#]]
    .assert_eq(&Agent::new().await.open(page).await);
}

#[tokio::test]
async fn what_a_distant_rule_hides_on_a_large_page_is_hidden() {
    let page = "<style>#box:checked ~ main #price, body:has(.shut) #tax, body:has(hr) #fee { display: none }</style>
        <input type=checkbox id=box aria-label=Hide><div><button onclick=\"this.className = 'shut'\">Shut</button>
        <button onclick=\"this.append(document.createElement('hr'))\">Rule</button></div>
        <main style=height:200px><div style=height:150px><p id=price>Price</p><p id=tax>Tax</p><p id=fee>Fee</p></div></main>";
    let agent = Agent::on(&(page.to_owned() + &repeat(1700, |n| format!("<p><b>Item {n}</b></p>")))).await;
    for (intent, text) in [("check Hide", "Price"), ("click Shut", "Tax"), ("click Rule", "Fee")] {
        agent.act(intent).await;
        assert_eq!(agent.call("assert", json!({ "condition": format!("{text} not visible") })).await, "PASS");
    }
}

#[tokio::test]
async fn a_busy_frame_is_said_to_be_pending() {
    let agent = Agent::new().await;
    agent.site.route("/slow", Route::text(200, "").after(8000));
    let block = "const request = new XMLHttpRequest(); request.open('GET', '/slow', false); request.send()";
    agent.site.page("/pay", &format!("<button>Pay</button><script>onmessage = () => {{ {block} }}</script>"));
    agent.open(&go("<iframe src=%other%/pay></iframe>", "frames[0].postMessage(0, '*')")).await;
    let reply = agent.act("click Go").await;
    assert!(reply.contains("pending: a frame is busy"), "{reply}");
}

#[tokio::test]
async fn logged_objects_are_let_go() {
    // Chrome itself keeps the last thousand messages.
    let script = "const logged = Array.from({ length: 1500 }, () => new WeakRef({}));
        logged.forEach((it) => console.log(it.deref()));
        for (let round = 0; round < 100 && logged[0].deref(); round++) {
            await new Promise((go) => setTimeout(go, 20));
            window.garbage = Array.from({ length: 20 }, () => new ArrayBuffer(8e6));
            await new Promise((go) => setTimeout(go, 20));
        }
        return !logged[0].deref()";
    assert_eq!(Agent::on("Log").await.inject(script).await, "true");
}

#[tokio::test]
async fn a_pop_up_that_is_blocked_is_reported_and_one_that_opens_is_not() {
    let agent = Agent::new().await;
    agent.site.page("/help", "<title>Help</title>");
    let page = "<button onclick=\"window.open('/help'); window.open('/second')\">Both</button>\
        <script>open('/offer?token=abc')</script>";
    expect![[r#"
        pop-up blocked: http://127.0.0.1/offer?token=***
        http://127.0.0.1/
        [btn: Both(e0)]"#]]
    .assert_eq(&agent.open(page).await);
    expect![[r#"
        done: click Both(e0)
        tab 2 opened and is current
        pop-up blocked: http://127.0.0.1/second
        Help: http://127.0.0.1/help
        [nothing visible]"#]]
    .assert_eq(&agent.act("click Both").await);
}

#[tokio::test]
async fn a_pop_up_that_the_profile_allows_is_not_called_blocked() {
    let agent = Agent::configured(|config, _| config.profile = Some("work".into())).await;
    let folder = agent.home.path().join("profiles/work/Default");
    let preferences = json!({ "profile": { "default_content_setting_values": { "popups": 1 } } });
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("Preferences"), preferences.to_string()).unwrap();
    agent.site.page("/offer", "Offer");
    let reply = agent.open("<script>open('/offer')</script>").await;
    assert!(reply.contains("tab 2 opened") && !reply.contains("blocked"), "{reply}");
}
