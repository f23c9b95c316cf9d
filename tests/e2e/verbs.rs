//! The verbs beyond clicking and typing: drag, upload, emulate, dialogs and the wheel.

use expect_test::expect;

use crate::support::{Agent, Route, button, filler, repeat};

const CARD: &str = "<div draggable=true ondragstart=\"event.dataTransfer.setData('text', 'card')\">Fix login</div>";

/// The first line of a reply.
fn verdict(reply: String) -> String {
    reply.lines().next().unwrap_or_default().into()
}

fn zone(content: &str, style: &str) -> String {
    let drop = "hit(event.dataTransfer.getData('text') || event.dataTransfer.files[0].name); return false";
    format!("<div style='padding:30px;{style}' ondragover='return false' ondrop=\"{drop}\">{content}</div>")
}

async fn agent_with_files() -> (Agent, impl Fn(&str) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let agent = Agent::configured(|config, _| config.allow_dirs = vec![folder.path().into()]).await;
    for name in ["a.txt", "b.txt"] {
        std::fs::write(folder.path().join(name), name).unwrap();
    }
    (agent, move |name: &str| format!("\"{}\"", folder.path().join(name).display()))
}

#[tokio::test]
async fn a_native_drag_reaches_a_far_zone_and_the_list_under_a_heading() {
    let far = zone("Archive", "margin-top:2000px");
    let agent = Agent::on(&format!("{CARD}<p>Nowhere</p><section><h3>Done</h3>{}</section>{far}", zone("", ""))).await;
    agent.act("drag Fix login to Done, drag Fix login to Archive").await;
    expect!["error: text: Nowhere takes no drop; name the list or the box that does"]
        .assert_eq(&verdict(agent.act("drag Fix login to Nowhere").await));
    assert_eq!(agent.site.hits(), ["card", "card"]);
}

#[tokio::test]
async fn a_pointer_drag_starts_at_the_handle() {
    let rows =
        repeat(3, |n| format!("<li style='height:40px'><span class=handle>::</span> <span>Task {n}</span></li>"));
    let script = "let held, moves;
        onpointerdown = (e) => { held = e.target.closest('.handle')?.parentNode; moves = 0 };
        onpointermove = (e) => moves += e.buttons;
        onpointerup = (e) => { if (held && moves > 3) e.target.closest('li').after(held); hit(list.innerText.match(/\\d/g)) }";
    let agent = Agent::on(&format!("<ul id=list>{rows}</ul><p>Fixed</p><script>{script}</script>")).await;
    agent.act("drag Task 1 to Task 3").await;
    expect!["done: drag Fixed (it is where it was)"].assert_eq(&verdict(agent.act("drag Fixed by 0,30").await));
    assert_eq!(agent.site.hits(), ["2,3,1", "2,3,1"]);
}

#[tokio::test]
async fn a_drag_draws_on_a_canvas_in_another_site_s_frame() {
    let agent = Agent::new().await;
    let canvas = "<canvas aria-label=Sketch onmousedown='from = event.offsetX' onmouseup='hit(event.offsetX - from)'>";
    agent.site.page("/canvas", canvas);
    agent.open("<iframe src=%other%/canvas style='margin:50px;width:400px;height:200px'></iframe>").await;
    agent.act("drag Sketch by 100,0").await;
    assert_eq!(agent.site.hits(), ["100"]);
}

#[tokio::test]
async fn a_file_input_is_read_back_before_the_page_empties_it() {
    let (agent, path) = agent_with_files().await;
    let fields = "<label>Cleared <input type=file oninput=\"hit(this.files[0].name); this.value = ''\"></label>
        <label>Kept <input type=file></label> <label>Folder <input type=file webkitdirectory></label>";
    agent.open(fields).await;
    let upload = async |field| agent.act(&format!("upload {} to {field}", path("a.txt"))).await;
    for field in ["Cleared", "Kept", "Kept"] {
        assert!(upload(field).await.starts_with("done: "), "{field}");
    }
    let refusal = upload("Folder").await;
    assert!(refusal.starts_with("error: the browser did not attach "), "{refusal}");
    assert_eq!(agent.site.hits(), ["a.txt"]);
}

#[tokio::test]
async fn a_modal_blocks_the_file_input_behind_it_but_not_the_hidden_one_that_it_opens() {
    let (agent, path) = agent_with_files().await;
    let page =
        "<label>Photo <input type=file onchange=hit('photo')></label><input id=f type=file hidden onchange=hit('scan')>
        <dialog id=d><button onclick=f.click()>Add scan</button></dialog><script>d.showModal()</script>";
    agent.open(page).await;
    let refusal = agent.act(&format!("upload {} to Photo", path("a.txt"))).await;
    assert!(refusal.contains("is covered by dialog"), "{refusal}");
    agent.act(&format!("upload {} to Add scan", path("a.txt"))).await;
    assert_eq!(agent.site.hits(), ["scan"]);
}

#[tokio::test]
async fn files_go_to_inputs_choosers_and_drop_zones() {
    let (agent, path) = agent_with_files().await;
    let report = "onchange=\"hit([...this.files].map((file) => file.name))\"";
    let detached = "const f = document.createElement('input'); f.type = 'file'; f.onchange = () => hit(f.files[0].name); f.click()";
    agent.site.page("/framed", &format!("<button onclick=\"{detached}\">Attach</button>"));
    let inputs =
        format!("<label>Photos <input type=file multiple {report}></label><iframe src=%other%/framed></iframe>");
    agent.open(&format!("{inputs}{}<button>Idle</button>{}", zone("Drop here", ""), filler())).await;
    let (a, b) = (path("a.txt"), path("b.txt"));
    let steps = [
        format!("upload {a} and {b} to Photos"),
        format!("upload {b} to Attach"),
        format!("upload {a} and {b} to Attach"),
        "click Attach".into(),
        format!("upload {a}"),
        format!("upload {b} to Drop here"),
        format!("upload {b} to Idle"),
    ];
    let mut replies = Vec::new();
    for step in steps {
        // A stage that is still being compiled says so in a note.
        replies.extend(agent.act(&step).await.lines().filter(|line| !line.starts_with("note:")).map(String::from));
    }
    expect![[r#"
        done: upload Photos(e0)
        modified: [file: Photos(e0)="a.txt, b.txt"]
        done: upload Attach(e1)
        no change
        error: the page takes one file at a time there
        dialog: a file chooser opened; answer it with `upload PATH`
        done: click Attach(e1)
        dialog: a file chooser opened; answer it with `upload PATH`
        no change
        done: upload
        no change
        done: upload Drop here (dropped on it)
        no change
        error: btn: Idle(e2) opened no file chooser and takes no dropped file; name the control that does"#]]
    .assert_eq(&replies.join("\n"));
    assert_eq!(agent.site.hits(), ["a.txt,b.txt", "b.txt", "a.txt", "b.txt"]);
}

#[tokio::test]
async fn a_phone_is_emulated_and_can_still_be_clicked() {
    let wide = format!(
        "<meta name=viewport content='width=device-width'><div style='margin-left:900px'>{}</div>",
        button("Far")
    );
    let agent = Agent::on(&wide).await;
    let traits = "[screen.width, /Mobile/.test(navigator.userAgent), navigator.maxTouchPoints, \
        matchMedia('(prefers-color-scheme: dark)').matches].join()";
    agent.act("emulate phone, emulate dark, click Far").await;
    expect!["390,true,1,true"].assert_eq(&agent.inject(traits).await);
    agent.open(&button("Plain")).await;
    agent.act("click Plain, emulate desktop, emulate light").await;
    expect!["1280,false,0,false"].assert_eq(&agent.inject(traits).await);
    assert_eq!(agent.site.hits(), ["Far", "Plain"]);
}

#[tokio::test]
async fn basic_authentication_is_a_dialog() {
    let agent = Agent::new().await;
    // The header of ada:lovelace.
    agent.site.route("/staff", Route::html("<h1>Staff only</h1>").behind("Basic YWRhOmxvdmVsYWNl"));
    let replies = [
        agent.navigate("/staff").await,
        agent.act("accept dialog").await,
        agent.act("accept dialog with ada and byron").await,
        agent.act("dismiss dialog").await,
        agent.act("reload, accept dialog with ada and lovelace").await,
    ];
    expect![[r#"
        dialog: sign-in to "http://127.0.0.1" waits for `accept dialog with NAME and PASSWORD` or `dismiss dialog`
        error: the server needs both, as in: accept dialog with NAME and PASSWORD
        dialog: sign-in to "http://127.0.0.1" waits for `accept dialog with NAME and PASSWORD` or `dismiss dialog`
        error: the server refused that name and password; accept the dialog with others, or dismiss it
        dialog: sign-in to "http://127.0.0.1" waits for `accept dialog with NAME and PASSWORD` or `dismiss dialog`
        done: dismiss dialog
        HTTP 401
        http://127.0.0.1/staff
        Who goes there?
        done: reload, accept dialog
        http://127.0.0.1/staff
        [h1: Staff only]"#]]
    .assert_eq(&replies.join("\n"));
}

#[tokio::test]
async fn a_page_may_ask_before_it_is_left() {
    let agent = Agent::new().await;
    agent.site.page("/next", "<h1>Next</h1>");
    agent.open("<a href=/next>Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>").await;
    let replies = [
        agent.act("click Leave").await,
        agent.act("dismiss dialog").await,
        agent.navigate("/next").await,
        agent.act("accept dialog").await,
    ];
    expect![[r#"
        done: click Leave(e0)
        dialog: "Leave this page?" waits for `accept dialog` or `dismiss dialog`
        done: dismiss dialog
        no change
        dialog: "Leave this page?" waits for `accept dialog` or `dismiss dialog`
        done: accept dialog
        http://127.0.0.1/next
        [h1: Next]"#]]
    .assert_eq(&replies.join("\n"));
}

#[tokio::test]
async fn a_change_may_ask_for_confirmation() {
    let select = "<label>Plan <select onchange=\"hit(confirm('Sure?'))\"><option>Free<option>Pro</select></label>";
    let agent = Agent::on(select).await;
    agent.act("select Pro from Plan, accept dialog").await;
    assert_eq!(agent.site.hits(), ["true"]);
}

#[tokio::test]
async fn the_wheel_turns_where_nothing_scrolls() {
    let map =
        "<div role=region aria-label=Map style='height:200px' onwheel='hit(event.deltaY); return false'>Paris</div>";
    let agent = Agent::on(&format!("{map}<div role=region aria-label=Notes>Text</div><p style='height:3000px'>")).await;
    expect!["done: scroll Map (by the wheel)"].assert_eq(&verdict(agent.act("scroll down in Map").await));
    assert_eq!(agent.inject("scrollY").await, "0");
    agent.act("scroll down in Notes").await;
    assert_eq!(agent.inject("scrollY").await, "648");
    assert_eq!(agent.site.hits(), ["180"]);
}

#[tokio::test]
async fn nothing_of_the_browser_s_own_gets_in_the_way() {
    let asks =
        "debugger; Notification.requestPermission(); navigator.geolocation.getCurrentPosition(() => {}); print()";
    let fields = "<input type=color aria-label=Tint><select aria-label=Size><option>S</select><p>Plain</p>";
    let agent = Agent::on(&format!("<button onclick=\"{asks}\">Ask</button>{fields}{}", button("After"))).await;
    for step in ["click Ask", "right-click Plain", "click Tint", "click Size, press Space"] {
        agent.act(&format!("{step}, click After")).await;
    }
    assert_eq!(agent.site.hits(), ["After"; 4]);
}
