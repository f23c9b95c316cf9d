//! Intents on standard controls, and the replies that they get.

use expect_test::expect;

use crate::support::{Agent, Route, button, filler, form};

#[tokio::test]
async fn a_batch_gives_one_diff() {
    let agent = Agent::on(
        &(form("<label>Name <input name=n></label><label><input type=checkbox name=t> Terms</label>") + &filler()),
    )
    .await;
    expect![[r#"
        done: fill Name(e0), check Terms(e1), click Send(e2)
        modified: [input: Name(e0)="Zoë 🙂", checkbox: Terms(e1) checked]"#]]
    .assert_eq(&agent.act("fill Name with Zoë 🙂, check Terms, click Send").await);
    assert_eq!(agent.site.hits(), ["n=Zoë 🙂&t=on"]);
}

#[tokio::test]
async fn a_failed_request_and_a_vanished_toast_are_told() {
    let agent = Agent::new().await;
    agent.site.route("/save", Route::text(500, "").after(300));
    let save = "fetch('/save', {method: 'POST'}).then(() => { out.innerHTML = '<p role=alert>Disk full</p>'; \
        setTimeout(() => out.innerHTML = '', 20) })";
    agent.open(&format!("<button onclick=\"{save}\">Save</button><div id=out></div>{}", button("Other"))).await;
    expect![[r#"
        done: click Save(e0)
        toast: Disk full (gone)
        failed: POST /save 500
        no change"#]]
    .assert_eq(&agent.act("click Save").await);
}
