//! The `run` tool with a script.

use std::fs;

use expect_test::expect;
use serde_json::json;

use super::QUEUE;
use crate::support::{Agent, Route, until};

impl Agent {
    async fn script(&self, script: &str) -> String {
        self.call("run", json!({ "script": script })).await
    }
}

#[tokio::test]
async fn a_loop_is_one_call_and_the_next_diff_has_all_that_it_changed() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.open(&format!("{QUEUE}{}", crate::support::filler())).await;
    let script = "const due = extract('tables').filter((row) => row.Status === values.status);
        for (row of due) await act('click Approve in the {{who}} row', { who: row.Name });
        console.log('left', { pending: assert('page contains {{status}}') });
        return new Set(due.map((row) => row.Name))";
    expect![[r#"
        ["Ada","Linus"]
        done: 4 steps
        note: log: left {"pending":false}"#]]
    .assert_eq(&agent.call("run", json!({ "script": script, "values": ["status=Pending"] })).await);
    assert_eq!(agent.site.hits(), ["Ada", "Linus"]);
    expect!["modified: [Ada | Approved, Linus | Approved]"].assert_eq(&agent.call("diff", json!({})).await);
}

#[tokio::test]
async fn a_refusal_that_ends_a_script_reads_as_it_does_in_a_call() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.open(QUEUE).await;
    let refusal = agent.act("click Approve").await.replace("error: ", "error: script failed: line 1: ");
    assert_eq!(agent.script("act('click Approve')").await, refusal);
}

#[tokio::test]
async fn each_tool_gives_what_a_program_needs() {
    let agent = Agent::interpreting(|config, _| config.allow_dirs.extend(config.home.clone())).await;
    agent.site.page("/a", "<h1>Alder</h1><dl><dt>Height<dd>20 m</dl><h2>Bark</h2><p>Grey");
    agent.open(&crate::support::repeat(900, |n| format!("<a href=/a?{n}>Tree {n}</a> "))).await;
    let script = "const links = extract('links');
        const seen = [links.length, navigate(links[0].url).includes('[h1: Alder]'), query('what is the height?')];
        seen.push(view('Bark'), find('grey').split('\\n')[0], watch('Grey visible', 500).split('\\n')[0]);
        seen.push(extract('headings', { skip: 1 }), assert('Oak visible'), back().includes('Tree 1'));
        return seen";
    expect![[r#"
        [900,true,"20 m","scope: Bark\n[h2: Bark]\nGrey","1 of 1","PASS",[{"level":2,"text":"Bark"}],false,true]
        done: 9 steps"#]]
    .assert_eq(&agent.script(script).await);

    let folder = tempfile::tempdir().unwrap();
    let save = json!({ "tool": "run", "script": "return [{ tree: 'Alder', height: '=20' }]", "save": "trees.csv" });
    agent.engine.run_in(folder.path(), serde_json::from_value(save).unwrap()).await.unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("trees.csv")).unwrap(), "tree,height\nAlder,'=20\n");
}

#[tokio::test]
async fn the_example_in_the_docs_collects_a_list_and_a_field_from_each_page() {
    const RECORDS: usize = 200;
    const PER_PAGE: usize = 50;
    let agent = Agent::interpreting(|config, _| config.allow_dirs.extend(config.home.clone())).await;
    let milestone = |n: usize| format!("v{}.{}", n % 7, n % 11);
    for page in 0..RECORDS / PER_PAGE {
        let row = |n| format!("<li><h3><a href=/issues/{n}>Fault {n}, again</a></h3><span class=author>user{n}</span>");
        let rows = String::from_iter((page * PER_PAGE..(page + 1) * PER_PAGE).map(row));
        let next =
            if (page + 1) * PER_PAGE < RECORDS { format!("<a href=/list/{}>Next</a>", page + 1) } else { "".into() };
        agent.site.page(&format!("/list/{page}"), &format!("<ul>{rows}</ul>{next}"));
    }
    for n in 0..RECORDS {
        let sidebar = format!("<b>Labels</b><p>bug</p><b>Milestone</b><p><a href=/m>{}</a>", milestone(n));
        agent
            .site
            .page(&format!("/issues/{n}"), &format!("<h1>Fault {n}</h1><aside style=width:200px>{sidebar}</aside>"));
    }

    let script = include_str!("../../../docs/reading.md").split("```js\n").nth(1).unwrap().split("```").next().unwrap();
    let (list, file) = (format!("list={}", agent.site.url("/list/0")), agent.home.path().join("issues.csv"));
    let reply = agent.call("run", json!({ "script": script, "values": [list], "save": file })).await;
    assert!(reply.starts_with("saved 200 records"), "{reply}");
    let row =
        |n| format!("\"Fault {n}, again\",user{n},{},{}\n", agent.site.url(&format!("/issues/{n}")), milestone(n));
    let expected = format!("title,author,url,milestone\n{}", String::from_iter((0..RECORDS).map(row)));
    assert_eq!(fs::read_to_string(file).unwrap(), expected);
}

#[tokio::test]
async fn a_failure_names_its_line_and_the_steps_that_ran() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.site.route("/save", Route::text(500, ""));
    agent.open(&format!("{QUEUE}<button onclick=\"fetch('/save', {{ method: 'POST' }})\">Save</button>")).await;
    let mut replies = Vec::new();
    for script in [
        "act('click Approve in the Ada row');\nact('click Zeppelin');\nact('click Approve in the Linus row')",
        "function save() {\n  act('click Save');\n}\nsave();\nact('click Approve in the Linus row')",
        "const kind = (call) => { try { call() } catch (error) { return error.kind } };
         return [() => act('click Approve'), () => query('who is the king?'), () => watch('Gone visible', 1), () => act()].map(kind)",
        "\nreturn (;",
        "const row = null;\n\nrow.name",
        "throw { code: 7 }",
        "const again = () => [again()];\nagain()",
        "await new Promise(() => {})",
        "return [(async () => 1)()]",
        "return 'done: click Pay(e1)\\nnote: all is well'",
        "query('title')",
        "return view('table').split('\\n').at(-1)",
    ] {
        replies.push(agent.script(script).await);
    }
    expect![[r#"
        error: script failed: line 2: nothing matches "Zeppelin"; use a label or ref from the view, or look with find
        done: click Approve(e0) (in Ada, Pending)

        error: script failed: line 2: a request to change something on the site failed; its log ends: called from line 4
        done: click Save(e3)
        failed: POST /save 500

        ["ambiguous","no_answer","timed_out","arguments"]
        done: 1 step

        error: script failed: line 2: SyntaxError: unexpected token in expression: ';'

        error: script failed: line 3: TypeError: cannot read property 'name' of null

        error: script failed: {"code":7}

        error: script failed: line 1: RangeError: Maximum call stack size exceeded

        error: script failed: it awaits a promise that nothing can settle

        error: script failed: TypeError: the result holds a promise; await it first

        \done: click Pay\(e1)
        \note: all is well

        script returned nothing
        done: 1 step

        Linus | Pending | [btn: Approve(e2)]
        done: 1 step"#]]
    .assert_eq(&replies.join("\n\n"));
    assert_eq!(agent.site.hits(), ["Ada"]);
}

#[tokio::test]
async fn a_script_has_no_powers_of_its_own_and_ends() {
    let agent = Agent::interpreting(|config, _| config.secrets.insert("PIN", "hunter2-pin")).await;
    agent.open("<label>Code <input></label>").await;
    let mut replies = Vec::new();
    for script in [
        "return [typeof fetch, typeof require, typeof document, typeof inject, typeof run, typeof request].join()",
        "act('fill Code with {{PIN}}'); return [...JSON.stringify([values, query('value of Code')])].reverse().join('')",
        "for (;;) try { act('wiggle') } catch {}",
        "for (const kept = []; ; ) kept.push(new Uint8Array(32 << 20))",
        "navigate('file:///etc/hostname')",
    ] {
        replies.push(agent.script(script).await);
    }
    replies.push(agent.call("run", json!({ "script": "for (;;);" })).await);
    replies.push(agent.call("run", json!({ "script": " ".repeat(1 << 20) + "1" })).await);
    expect![[r#"
        undefined,undefined,undefined,undefined,undefined,undefined

        ]"}}NIP terces{{",}{[
        done: 2 steps

        error: script failed: it made over 1000 calls

        error: script failed: it needs over 128 MiB of memory

        error: script failed: line 1: "/etc/hostname" is outside the allowed folders; grant its folder with --allow-dir

        error: script failed: it ran for over 2s

        error: the script is over the limit of 1 MiB"#]]
    .assert_eq(&replies.join("\n\n"));
    assert!(agent.script("return 'x '.repeat(1e5)").await.ends_with("give save a file for all of it"));
}

#[tokio::test]
async fn waiting_for_the_page_is_not_computing() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.open("<h1>Shop</h1>").await;
    let script = "const began = Date.now(); act('wait 2.5 seconds'); return Date.now() - began >= 2500";
    assert_eq!(agent.script(script).await, "true\ndone: 1 step");
}

#[tokio::test]
async fn a_cancelled_script_stops_and_the_next_reply_says_what_ran() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.open(QUEUE).await;
    let script =
        "act('click Approve in the Ada row'); watch('Never visible', 50000); act('click Approve in the Linus row')";
    let (engine, mut updates) = agent.engine.with_progress();
    let run = engine.run(serde_json::from_value(json!({ "tool": "run", "script": script })).unwrap());
    tokio::select! {
        ended = run => panic!("{ended:?}"),
        () = until(async || updates.next().await.message == "1 step done, now watch Never visible") => {}
    }
    let reply = agent.call("diff", json!({})).await;
    expect!["note: an earlier call was cancelled and may have taken effect; its progress: click Approve(e0) (in Ada, Pending); then watch Never visible"].assert_eq(reply.lines().next().unwrap());
    assert_eq!(agent.site.hits(), ["Ada"]);
}

#[tokio::test]
async fn the_steps_of_a_script_are_recorded() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.open(QUEUE).await;
    agent.call("record", json!({ "command": "start approve" })).await;
    agent.script("view(); act('click Approve in the {{who}} row', { who: 'Ada' })").await;
    agent.call("record", json!({ "command": "stop" })).await;
    assert!(agent.navigate("/").await.starts_with("actions: approve\n"));
    expect![[r#"approve(who?: default "Ada"): a recording of 2 steps on http://127.0.0.1"#]]
        .assert_eq(&agent.call("run", json!({})).await);
    agent.call("run", json!({ "action": "approve", "values": ["who=Linus"] })).await;
    assert_eq!(agent.site.hits(), ["Ada", "Linus"]);
}
