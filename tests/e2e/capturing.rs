//! What the model holds of a real page, and that one kept up piecemeal equals one read afresh.

use expect_test::expect;
use kashsearch_browser::{Browser, Numbering, Options, Tab};
use kashsearch_page::Page;
use kashsearch_page::secrets::Secrets;

use crate::support::{Agent, Site, form, repeat};

#[tokio::test]
async fn text_that_no_person_can_see_stays_out() {
    let styles = [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "font-size:0",
        "color:transparent",
        "color:white",
        "color:navy;background:navy",
        "position:absolute;left:-9999px",
        "position:absolute;clip:rect(0,0,0,0)",
        "height:0;overflow:hidden",
        "text-indent:-9999px",
    ];
    let planted: String = styles.map(|style| format!("<p style='{style}'>planted with {style}</p>")).concat();
    let shown = "<p style='color:white;background:navy'>On navy</p><details><summary>More</summary>planted <b>too</b></details>";
    expect![[r#"
        http://127.0.0.1/
        On navy
        [btn: More(e0)]"#]]
    .assert_eq(&Agent::new().await.open(&(planted + shown)).await);
}

#[tokio::test]
async fn a_page_cannot_break_the_capture() {
    let page = "<form><input name=firstChild aria-label=A><input name=nextSibling aria-label=B>
        <input name=getAttribute aria-label=C><input name=matches aria-label=D></form><p id=p></p>
        <script>p.textContent = 'Flag \\ud83c'; JSON.stringify = getComputedStyle = Array.prototype.map = null</script>";
    expect![[r#"
        http://127.0.0.1/
        [input: A(e0)] [input: B(e1)] [input: C(e2)] [input: D(e3)]
        Flag �"#]]
    .assert_eq(&Agent::new().await.open(page).await);
}

#[tokio::test]
async fn controls_in_frames_and_shadow_roots_are_seen_and_reached() {
    let agent = Agent::new().await;
    let field = |name: &str| {
        form(&format!("<label>{name} <input name={name}></label>")).replace("Send", &format!("Send {name}"))
    };
    agent.site.page("/inner", &field("Inner"));
    agent.site.page("/outer", &format!("{}<iframe src=%origin%/inner style='margin:30px'></iframe>", field("Outer")));
    let shadow = |mode: &str| {
        let html = serde_json::to_string(&(field(mode) + "<slot></slot>")).unwrap();
        format!(
            "<div id={mode}Host>Slotted</div><script>{mode}Host.attachShadow({{ mode: '{mode}' }}).innerHTML = {html}</script>"
        )
    };
    let frame =
        "<iframe src=%other%/outer style='margin:900px 0 0 90px;border:9px solid;width:500px;height:400px'></iframe>";
    agent.open(&(shadow("open") + &shadow("closed") + frame)).await;
    agent.act("wait for Send Inner visible").await;
    expect![[r#"
        http://127.0.0.1/
        [input: open(e0)] [btn: Send open(e1)] Slotted
        [input: closed(e2)] [btn: Send closed(e3)] Slotted
        [input: Outer(e4)] [btn: Send Outer(e5)]
        [input: Inner(e6)] [btn: Send Inner(e7)]"#]]
    .assert_eq(&agent.call("reorient", serde_json::json!({})).await);
    for name in ["Inner", "closed", "Outer", "open"] {
        agent.act(&format!("fill {name} with 7, click Send {name}")).await;
    }
    assert_eq!(agent.site.hits(), ["Inner=7", "closed=7", "Outer=7", "open=7"]);
}

#[tokio::test]
async fn a_sandboxed_inline_frame_is_seen_and_reached() {
    let frame = "<iframe sandbox=allow-scripts srcdoc='<button onclick=this.append(1)>Count</button>'></iframe>";
    let reply = Agent::on(frame).await.act("wait for Count visible, click Count").await;
    assert!(reply.contains("btn: Count1(e0)"), "{reply}");
}

/// All that the model says of each node.
fn facts(page: &Page) -> Vec<String> {
    let fact = |node: kashsearch_page::Node<'_>| {
        format!("{node:?} {:?} {:?} {:?} {:?}", node.rect(), node.visibility(), node.flags(), node.value())
    };
    page.nodes().map(fact).collect()
}

async fn captured(tab: &Tab) -> Vec<String> {
    facts(&tab.capture().await.unwrap().page)
}

#[tokio::test]
async fn a_large_page_kept_up_piecemeal_equals_one_read_afresh() {
    let rows = repeat(800, |n| format!("<tr id=r{n}><td>Row {n}<td><a href=#{n}>Item</a>"));
    let page = format!(
        "<style>.shut p, #tip {{ display: none }} #toggle:checked ~ div #tip {{ display: block }} .wide {{ font-size: 30px }}</style>
        <header style='position:fixed;top:0'>Bar</header><h1 id=title>Stock</h1><input id=field><input id=toggle type=checkbox>
        <div><div><p id=tip>Tip</p></div></div><section id=panel class=shut><p>Panel</p></section><div id=host><b>Light</b></div>
        <div id=pane style='height:50px;overflow:auto'><p>One<p>Two<p>Three<p>Four</div><select id=pick><option>A<option>B</select>
        <table id=table>{rows}</table><footer id=end>End</footer>"
    );
    let changes = [
        "title.textContent = 'A title that is ' + 'much '.repeat(60) + 'longer'",
        "field.value = 'set by script'; pick.value = 'B'",
        "panel.className = ''",
        "toggle.click()",
        "r5.remove(); r9.before(r700)",
        "r20.cells[0].textContent = 'A cell that widens its whole column'",
        "panel.append(end); end.append(' and more')",
        "pane.scrollTop = 40; scrollTo(0, 3000)",
        "host.attachShadow({ mode: 'closed' }).innerHTML = '<i>Shadow</i><slot></slot>'",
        "host.append('Slotted later')",
        "document.head.insertAdjacentHTML('beforeend', '<style>td { padding: 4px }</style>')",
        "r30.addEventListener('click', () => {}); title.classList.add('wide')",
    ];
    let site = Site::start().await;
    site.page("/", &page);
    let program = std::env::var_os("KASHSEARCH_CHROME").map(Into::into);
    let browser = Browser::start(Options { program, ..Options::default() }).await.unwrap();
    let context = browser.main_context(Numbering::default(), &Secrets::default()).await.unwrap();
    let tab = context.current().await.unwrap();
    tab.go_to(&site.url("/").parse().unwrap()).await.unwrap();
    context.settle(&tab, None).await.unwrap();

    let mut before = captured(&tab).await;
    for change in changes {
        tab.begin_action().await.unwrap();
        tab.inject(change).await.unwrap();
        context.settle(&tab, None).await.unwrap();
        let piecemeal = captured(&tab).await;
        tab.forget_captures().await;
        let afresh = captured(&tab).await;
        assert_eq!(piecemeal.iter().zip(&afresh).find(|(ours, theirs)| ours != theirs), None, "after {change}");
        assert_eq!(piecemeal.len(), afresh.len(), "after {change}");
        assert!(afresh != before, "nothing came of {change}");
        before = afresh;
    }
}

#[tokio::test]
async fn a_script_that_changes_a_style_sheet_of_a_large_page_is_noticed() {
    let rows = repeat(1100, |n| format!("<div><span>Row {n}</span> <b>Open</b></div>"));
    let agent = Agent::on(&format!(
        "<style id=own>.m {{ color: black }} @media all {{}}</style>{rows}<div><div><p class=m>Marker</p></div></div>
        <div id=host></div><script>const hide = '.m {{ visibility: hidden }}', sheet = new CSSStyleSheet();
        sheet.replaceSync(hide); const [{{ style }}, media] = own.sheet.cssRules;
        const root = host.attachShadow({{ mode: 'open' }}); root.innerHTML = '<div><p class=m>Inner</p></div>'</script>"
    ))
    .await;
    for (edit, diff) in [
        ("document.adoptedStyleSheets = [sheet]", "removed: [Marker]"),
        ("sheet.replaceSync('.m { color: black }')", "added: [Marker]"),
        ("sheet.insertRule(hide)", "removed: [Marker]"),
        ("document.adoptedStyleSheets.pop()", "added: [Marker]"),
        ("root.adoptedStyleSheets.push(sheet)", "removed: [Inner]"),
        ("style.visibility = 'hidden'", "removed: [Marker]"),
        ("style.removeProperty('visibility')", "added: [Marker]"),
        ("media.insertRule(hide)", "removed: [Marker]"),
        ("own.sheet.disabled = true", "added: [Marker]"),
    ] {
        agent.inject(&format!("{edit}; null")).await;
        assert_eq!(agent.call("diff", serde_json::json!({})).await, diff, "{edit}");
    }
}
