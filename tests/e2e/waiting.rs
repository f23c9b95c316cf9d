//! Waits that must end, and waits that must not end early.

use std::time::{Duration, Instant};

use expect_test::expect;

use crate::support::{Agent, Route, filler};

#[tokio::test]
async fn the_script_of_a_worker_is_never_left_pending() {
    let agent = Agent::new().await;
    agent.site.route("/work.js", Route::text(200, "").header("content-type", "text/javascript"));
    let start = |name: &str, worker: &str| format!("<button onclick=\"new {worker}\">{name}</button>");
    let buttons = [
        start("Own", "Worker('/work.js')"),
        start("Shared", "SharedWorker('/work.js')"),
        start("Missing", "Worker('/none.js')"),
    ];
    let view = agent.open(&(buttons.concat() + "<script>new Worker('/work.js')</script>")).await;
    assert!(!view.contains("pending"), "{view}");
    expect![[r#"
        done: click Own(e0), click Shared(e1), click Missing(e2)
        failed: GET /none.js 404
        no change"#]]
    .assert_eq(&agent.act("click Own, click Shared, click Missing").await);
}

#[tokio::test]
async fn a_debounce_after_a_native_select_is_waited_for_every_time() {
    let page = "<select id=size aria-label=Size><option>1<option>2<option>3<option>4<option>5</select><p id=out></p>
        <script>size.onchange = () => setTimeout(() => out.textContent = 'Price of ' + size.value, 300)</script>";
    let agent = Agent::on(&(page.to_owned() + &filler())).await;
    for size in 2..=5 {
        let reply = agent.act(&format!("select {size} from Size")).await;
        assert!(reply.contains(&format!("Price of {size}")), "{reply}");
    }
}

#[tokio::test]
async fn a_script_that_meets_a_demand_for_a_password_raises_the_dialog() {
    let agent = Agent::new().await;
    agent.site.route("/data", Route::text(200, "Welcome").behind("Basic YWRhOmxvdmVsYWNlMQ==").after(200));
    let fetch = "fetch('/data').then((answer) => answer.text()).then((text) => this.after(text))";
    agent.open(&format!("<button onclick=\"{fetch}\">Load</button>{}", filler())).await;
    assert!(agent.act("click Load").await.contains("dialog: sign-in to"));
    expect![[r#"
        done: accept dialog
        added: [Welcome]"#]]
    .assert_eq(&agent.act("accept dialog with ada and lovelace1").await);
}

#[tokio::test]
async fn the_actions_of_one_step_share_its_time() {
    let agent = Agent::new().await;
    agent.site.route("/forever", Route::text(200, "").after(600_000));
    let hang = |event: &str| format!("on{event}=\"fetch('/forever?{event}')\"");
    agent
        .open(&format!("<input type=number aria-label=Amount {}>", ["click", "input", "change"].map(hang).join(" ")))
        .await;
    let began = Instant::now();
    let reply = agent.act("fill Amount with 3").await;
    assert!(reply.starts_with("done: ") && reply.contains("pending: GET /forever?change"), "{reply}");
    assert!(began.elapsed() < Duration::from_secs(15), "{:?}", began.elapsed());
}

#[tokio::test]
async fn a_download_that_is_confirmed_late_is_waited_for() {
    let agent = Agent::new().await;
    let file = Route::text(200, &"a".repeat(1 << 22)).header("content-disposition", "attachment; filename=all.csv");
    agent.site.route("/file", file);
    agent.open("<a href=/file onclick=\"return confirm('Sure?')\">Export</a>").await;
    agent.act("click Export").await;
    tokio::time::sleep(Duration::from_millis(10_200)).await;
    let reply = agent.act("accept dialog").await;
    assert!(reply.contains("download: ") && !reply.contains("pending"), "{reply}");
}

#[tokio::test]
async fn a_scripts_animation_is_seen_out_although_it_slows_to_a_halt() {
    let page = "<button id=open>Open</button><div id=panel></div><script>
        const slide = (frame) => {
          if (frame <= 12) panel.style.height = frame * 4 + 'px';
          if (frame < 15) requestAnimationFrame(() => slide(frame + 1)); else panel.textContent = 'Arrived';
        };
        document.getElementById('open').onclick = () => slide(0)</script>";
    let reply = Agent::on(&(page.to_owned() + &filler())).await.act("click Open").await;
    assert!(reply.contains("Arrived"), "{reply}");
}
