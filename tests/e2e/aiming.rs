//! Input reaches the element that was named, where a person could reach it, or none.

use std::time::Duration;

use expect_test::expect;

use crate::support::{Agent, button, filler, repeat, until};

const MODAL: &str = "<div style='position:fixed;inset:0;background:#0008'>\
    <p style='margin:200px'>Cookies <button>Agree</button></div>";

/// A card that reports `open`, with `inner` at its centre.
fn card(attributes: &str, inner: &str) -> String {
    format!(
        "<div {attributes} style='position:relative;width:300px;height:90px'>
        <div style='position:absolute;inset:30px 120px'>{inner}</div><p style='margin:0;width:99px'>Invoice</p></div>"
    )
}

#[tokio::test]
async fn a_card_is_pressed_clear_of_what_reacts_within_it() {
    let agent = Agent::new().await;
    let stop = "event.stopPropagation(); hit('delete')";
    for inner in [
        format!("<div onclick=\"{stop}\">Delete</div>"),
        format!("<div id=d>Delete</div><script>d.addEventListener('click', (event) => {{ {stop} }})</script>"),
        format!("<label style=display:block><input type=checkbox hidden onclick=\"{stop}\">Delete</label>"),
    ] {
        agent.open(&card("role=button aria-label=Card onclick=hit('open')", &inner)).await;
        agent.act("click Card").await;
    }
    assert_eq!(agent.site.hits(), ["open"; 3]);
}

#[tokio::test]
async fn a_listener_on_all_that_a_button_shows_is_the_buttons() {
    let page = "<div role=button style='display:inline-block;padding:30px'><span onclick=hit('save')>Save</span></div>";
    let agent = Agent::on(page).await;
    agent.act("click Save").await;
    assert_eq!(agent.site.hits(), ["save"]);
}

#[tokio::test]
async fn a_control_and_the_one_that_it_only_wraps_do_not_cover_each_other() {
    let page = "<style>li ul { display: none } li:hover ul { display: block }</style>
        <ul role=menubar><li role=menuitem aria-haspopup=true aria-label=Tools style=width:fit-content>
        <a href=# style=display:block onclick=hit('tools')>Tools</a>
        <ul role=menu><li role=menuitem><a href=#>Saw</a></ul></ul>
        <a href=# onclick=hit('profile')><button style=pointer-events:none>Profile</button></a>";
    let agent = Agent::on(page).await;
    agent.act("open the Tools dropdown").await;
    agent.act("click the Profile button").await;
    assert_eq!(agent.site.hits(), ["tools", "profile"]);
}

#[tokio::test]
async fn plain_text_is_pressed_on_its_own_words() {
    let page = "<div style=width:200px>Invoice<div style=height:90px>Delete</div></div>
        <script>document.onclick = ({ target }) => hit(target.firstChild.data)</script>";
    let agent = Agent::on(page).await;
    agent.act("click Invoice").await;
    assert_eq!(agent.site.hits(), ["Invoice"]);
}

/// A field whose blur pushes `below` down.
fn shifting(below: &str) -> String {
    format!(
        "<label>Email <input onblur='note.hidden = false'></label><p id=note hidden style=height:40px>Looks good</p>
        <div onclick=\"event.target === this && hit('around')\">{below}</div>{}",
        filler()
    )
}

#[tokio::test]
async fn a_button_that_moves_between_press_and_release_is_aimed_at_again() {
    let ripple = "<script>document.onmousedown = ({ target }) => {
        if (target.matches('button')) target.append(document.createElement('span')) }</script>";
    let agent = Agent::on(&shifting(&(button("Save") + ripple))).await;
    let reply = agent.act("fill Email with a@b.test, click Save").await;
    assert!(reply.starts_with("done: fill Email(e0), click Save(e1)\n"), "{reply}");
    assert_eq!(agent.site.hits(), ["Save"]);
}

#[tokio::test]
async fn a_press_that_the_page_acted_on_is_never_repeated() {
    let agent = Agent::on(&shifting("<button onmousedown=hit('down') onclick=hit('click')>Save</button>")).await;
    let reply = agent.act("fill Email with a@b.test, click Save").await;
    assert!(reply.contains("click Save(e1) (pressed, but no click fired"), "{reply}");

    let menu = "<button>Sort</button><div id=menu hidden style='position:fixed;inset:0'>By name</div>
        <script>document.onmousedown = () => { hit('menu'); menu.hidden = !menu.hidden }</script>";
    agent.open(menu).await;
    assert!(agent.act("click Sort").await.starts_with("done: click Sort(e2)\n"));
    assert_eq!(agent.site.hits(), ["down", "menu"]);
}

#[tokio::test]
async fn a_button_that_is_redrawn_as_it_is_pressed_is_not_said_to_be_clicked() {
    let page = "<div><button onmousedown='this.outerHTML += []' onclick=hit('save')>Save</button></div>";
    expect![[r#"
        done: click Save(e0) (pressed, but no click fired: the page changed under the pointer)
        no change"#]]
    .assert_eq(&Agent::on(page).await.act("click Save").await);
}

#[tokio::test]
async fn an_item_of_a_tree_is_checked_by_its_own_box_alone() {
    let item = |name: &str| {
        format!("<li role=treeitem aria-label={name}><input type=checkbox onchange=hit('{name}')>{name}</li>")
    };
    let tree =
        format!("<ul role=tree><li role=treeitem aria-label=Papers>Papers<ul role=group>{}</ul></ul>", item("Taxes"));
    let agent = Agent::on(&tree).await;
    assert!(agent.act("check e0").await.starts_with("error: treeitem: Papers(e0) is no box"));
    assert!(agent.site.hits().is_empty());
    agent.act("check e1").await;
    assert_eq!(agent.site.hits(), ["Taxes"]);
}

#[tokio::test]
async fn a_link_that_lies_over_its_only_button_is_no_cover() {
    let style = "<style>a { position: relative; display: inline-block } a::after { content: ''; position: absolute; inset: 0 }</style>";
    let agent = Agent::on(&format!("{style}<a href=# onclick=hit('book')><button>Book</button></a>")).await;
    let reply = agent.act("click the Book button").await;
    assert_eq!(agent.site.hits(), ["book"], "{reply}");

    agent.open(&format!("{style}<a href=# onclick=hit('card')>Harbour Hotel <button>Save</button></a>")).await;
    let reply = agent.act("click the Save button").await;
    assert!(reply.contains("is covered by link"), "{reply}");
    assert_eq!(agent.site.hits(), ["book"]);
}

#[tokio::test]
async fn a_cover_without_words_goes_by_its_kind() {
    let agent = Agent::on(&(button("Buy") + "<div style='position:fixed;inset:0;background:#0008'></div>")).await;
    assert_eq!(agent.act("click Buy").await, "error: btn: Buy(e0) is covered by overlay; try press Escape");
}

#[tokio::test]
async fn keys_do_not_reach_what_is_covered_or_disabled() {
    let page = format!("<label>Search <input id=field oninput=hit('typed')></label>{}{MODAL}", button("Delete"));
    let agent = Agent::on(&(page + "<script>field.focus()</script>")).await;
    for intent in ["fill Search with otters", "type otters", "press Enter on Delete"] {
        let reply = agent.act(intent).await;
        assert!(reply.starts_with("error: ") && reply.contains("is covered by"), "{reply}");
    }
    agent.open("<div role=button tabindex=0 aria-disabled=true onkeydown=hit('key')>Pay</div>").await;
    assert!(agent.act("press Enter on Pay").await.ends_with("is disabled"));
    assert!(agent.site.hits().is_empty());

    agent.open(&button("Delete")).await;
    agent.act("press Enter on Delete").await;
    assert_eq!(agent.site.hits(), ["Delete"]);
}

#[tokio::test]
async fn a_field_under_the_backdrop_of_its_own_list_takes_typing() {
    let page = "<input id=field role=combobox aria-label=City aria-expanded=true aria-controls=list>
        <div style='position:fixed;inset:0'><ul id=list role=listbox style=margin:60px><li role=option>Oslo</ul></div>
        <script>field.focus(); field.oninput = () => hit(field.value)</script>";
    let agent = Agent::on(page).await;
    agent.act("fill City with Rome").await;
    assert_eq!(agent.site.hits(), ["Rome"]);
}

#[tokio::test]
async fn an_unmarked_modal_is_known_far_down_a_page() {
    let links = repeat(260, |n| format!("<p><a href=/{n}>Item {n}</a></p>"));
    let modal =
        "<button onclick='sure.hidden = false'>Remove</button><div id=sure hidden style='position:fixed;inset:0'>
        <p style=margin:200px>Sure? <button onclick=hit('sure')>Remove</button></div>";
    let agent = Agent::on(&(links + modal)).await;
    agent.act("click Remove, click Remove").await;
    assert_eq!(agent.site.hits(), ["sure"]);
}

#[tokio::test]
async fn a_drag_that_is_cancelled_lets_go_of_the_button() {
    // The first move holds the page up, so that the drag is still under way when it is cancelled.
    let page = "<canvas aria-label=Map onmouseup=hit('up') onmousemove='event.buttons && !window.held && hold()'></canvas>
        <script>function hold() { hit(window.held = 'held'); for (const end = Date.now() + 1500; Date.now() < end; ); }</script>";
    let agent = Agent::on(page).await;
    tokio::select! {
        reply = agent.act("drag Map by 60,0") => panic!("{reply}"),
        () = until(async || !agent.site.hits().is_empty()) => {}
    }
    let released = until(async || agent.site.hits() == ["held", "up"]);
    tokio::time::timeout(Duration::from_secs(20), released).await.unwrap();
}

#[tokio::test]
async fn a_step_that_fails_ends_its_action() {
    let page = "<div role=button>Inert</div><script>window.fail = () => fetch('/missing')</script>";
    let agent = Agent::on(page).await;
    assert!(agent.act("press Enter on Inert").await.contains("takes no keys"));
    agent.inject("await fail()").await;
    expect![[r#"
        console: 1 failed request
        no change"#]]
    .assert_eq(&agent.call("diff", serde_json::json!({})).await);
}

#[tokio::test]
async fn a_target_is_scrolled_clear_of_pinned_columns() {
    let agent = Agent::new().await;
    let column =
        |side, width| format!("<div style='position:sticky;{side}:0;flex:0 0 {width}px;background:tan'>Pinned</div>");
    let row = |left, right| {
        let (left, right, target) = (column("left", left), column("right", right), button("Rename"));
        format!(
            "<div style='display:flex;width:4000px'>{left}<p style=flex:1></p>{target}<p style=flex:1></p>{right}</div>"
        )
    };
    let boxed = |row| format!("<div style='width:600px;overflow-x:auto'>{row}</div>");
    for page in [boxed(row(0, 380)), boxed(row(380, 0)), boxed(row(330, 200)), row(800, 200)] {
        agent.open(&page).await;
        let reply = agent.act("click Rename").await;
        assert!(reply.starts_with("done: "), "{reply}");
    }
    assert_eq!(agent.site.hits(), ["Rename"; 4]);
}

#[tokio::test]
async fn a_view_transition_is_waited_out() {
    let style =
        "<style>::view-transition-group(*) { animation-duration: 2s } @view-transition { navigation: auto }</style>";
    let start = "<button onclick='document.startViewTransition(() => rest.hidden = false)'>Start</button>";
    let agent =
        Agent::on(&format!("{style}{start}<p id=rest hidden>{}</p><a href=/next>Next</a>", button("Finish"))).await;
    agent.site.page("/next", &format!("{style}{}", button("Arrive")));
    assert!(agent.act("click Start").await.contains("Finish"));
    agent.inject("await document.startViewTransition(() => {}).ready").await;
    for intent in ["click Finish", "click Next", "click Arrive"] {
        let reply = agent.act(intent).await;
        assert!(reply.starts_with("done: "), "{reply}");
    }
    assert_eq!(agent.site.hits(), ["Finish", "Arrive"]);
}

#[tokio::test]
async fn a_field_that_is_set_in_one_step_is_refused_when_inert_or_behind_a_modal() {
    let agent = Agent::new().await;
    let fields = "<div onchange=hit(event.target.type)><p><label>Day <input type=date></label>
        <p><label>Hour <input type=time></label><p><label>Volume <input type=range style=pointer-events:none></label>
        <p><label>Size <select><option>Small<option>Large</select></label></div>";
    let intents = ["fill Day with 2027-03-09", "fill Hour with 10:30", "set Volume to 80", "select Large from Size"];
    let dialog = "<dialog id=d>Sure? <button>Yes</button></dialog><script>d.showModal()</script>";
    let floating = "<div role=dialog aria-modal=true style='position:fixed;right:0;pointer-events:auto'><button>Yes</button></div>";
    for (page, cause) in [
        (format!("<div inert>{fields}</div>"), "is inert"),
        (format!("<div style=interactivity:inert>{fields}</div>"), "is inert"),
        (fields.replace("<input", "<input inert").replace("<select", "<select inert"), "is inert"),
        (format!("{fields}{dialog}"), "is covered by dialog"),
        (format!("{fields}{dialog}<style>::backdrop {{ display: none }}</style>"), "is covered by dialog"),
        (format!("<main inert>{fields}</main>{floating}"), "is covered by dialog"),
        (format!("<body style=pointer-events:none>{floating}{fields}"), "is covered by dialog"),
        (format!("{fields}{MODAL}"), "is covered by"),
    ] {
        agent.open(&page).await;
        for intent in intents {
            let reply = agent.act(intent).await;
            assert!(reply.starts_with("error: ") && reply.contains(cause), "{intent} on {page}: {reply}");
        }
    }
    agent.open(&format!("<div inert><dialog id=d>{fields}</dialog></div><script>d.showModal()</script>")).await;
    agent.act(&intents.join(", ")).await;
    assert_eq!(agent.site.hits(), ["date", "time", "range", "select-one"]);
}
