use std::fs;
use std::path::Path;
use std::process::Command;

use clap::ValueEnum;
use expect_test::{Expect, expect};
use kashsearch_page::secrets::Secrets;

use super::json::{self, Syntax};
use super::{APPROVALS, Client, InitError, Launch, OWN_APPROVALS, UserFiles, plan};
use crate::cli::arguments::Invocation;

const COMMAND: &str = "/opt/kash search/bin";

/// Runs `init` for a person whose home is the folder `home` in the project.
fn run(client: Client, launch: &Launch) -> Result<String, InitError> {
    super::run(client, launch, &UserFiles::new(&launch.project.join("home"), |_| None))
}

/// Writes `files` into `project`, whose path `PROJECT` stands for in them, and returns the lines of `init`.
fn init_among(client: Client, project: &Path, files: &[(&str, &str)]) -> String {
    let path = project.to_str().unwrap().replace('\\', "/");
    for (name, text) in files {
        fs::create_dir_all(project.join(name).parent().unwrap()).unwrap();
        fs::write(project.join(name), text.replace("PROJECT", &path)).unwrap();
    }
    let lines = run(client, &Launch::new(project.into(), "kashsearch".into())).unwrap();
    lines.replace('\\', "/").replace(&format!("{path}/"), "")
}

/// Runs `init` twice on a project whose list of servers holds `before`, and returns that file or the error.
#[track_caller]
fn init(client: Client, before: &str) -> String {
    init_with(client, before, "")
}

#[track_caller]
fn init_with(client: Client, before: &str, flags: &str) -> String {
    let project = tempfile::tempdir().unwrap();
    let settings = Invocation::parse(format!("kashsearch init {flags}").split_whitespace()).unwrap().settings;
    let launch = Launch::new(project.path().into(), COMMAND.into());
    let launch = launch.with_settings(settings.typed(), &settings.config, &Secrets::default()).unwrap();
    let file = project.path().join(client.file());
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, before).unwrap();
    if let Err(error) = run(client, &launch) {
        assert_eq!(fs::read_to_string(&file).unwrap(), before);
        assert_eq!(fs::read_dir(project.path()).unwrap().count(), 1);
        return error.to_string();
    }
    assert!(plan(client, &launch).unwrap().0.iter().all(|change| change.text.is_none()));
    fs::read_to_string(file).unwrap()
}

#[track_caller]
fn check(client: Client, before: &str, expect: Expect) {
    expect.assert_eq(&init(client, before));
}

#[test]
fn an_empty_project_gets_each_clients_files() {
    let project = tempfile::tempdir().unwrap();
    let mut written = String::new();
    for &client in Client::value_variants() {
        assert!(!client.is_used_in(project.path()));
        run(client, &Launch::new(project.path().into(), "kashsearch".into())).unwrap();
        assert!(client.is_used_in(project.path()));
        assert!(
            fs::read_to_string(project.path().join(client.skill_file()))
                .unwrap()
                .starts_with("---\nname: kashsearch\n")
        );
        for file in [client.file()].into_iter().chain((client == Client::Claude).then_some(APPROVALS)) {
            written += &format!("--- {file}\n{}", fs::read_to_string(project.path().join(file)).unwrap());
        }
    }
    expect![[r#"
        --- .mcp.json
        {
          "mcpServers": {
            "kashsearch": {
              "command": "kashsearch",
              "args": ["serve"]
            }
          }
        }
        --- .claude/settings.json
        {
          "enabledMcpjsonServers": ["kashsearch"]
        }
        --- .cursor/mcp.json
        {
          "mcpServers": {
            "kashsearch": {
              "command": "kashsearch",
              "args": ["serve"]
            }
          }
        }
        --- .vscode/mcp.json
        {
          "servers": {
            "kashsearch": {
              "type": "stdio",
              "command": "kashsearch",
              "args": ["serve"]
            }
          }
        }
        --- .codex/config.toml
        [mcp_servers.kashsearch]
        command = "kashsearch"
        args = ["serve"]
        --- .gemini/settings.json
        {
          "mcpServers": {
            "kashsearch": {
              "command": "kashsearch",
              "args": ["serve"]
            }
          }
        }
    "#]]
    .assert_eq(&written);
}

#[test]
fn comments_and_other_servers_stay() {
    let json = "{\n    // mine\n    \"servers\": {\n        \"db\": { \"command\": \"db\" }, /* too */\n    },\n}\n";
    check(
        Client::Vscode,
        json,
        expect![[r#"
        {
            // mine
            "servers": {
                "db": { "command": "db" }, /* too */
                "kashsearch": {
                    "type": "stdio",
                    "command": "/opt/kash search/bin",
                    "args": ["serve"]
                },
            },
        }
    "#]],
    );
    check(
        Client::Codex,
        "# mine\nmodel = 'x'\n\n[mcp_servers.db]\ncommand = 'db' # too\n\n[tui]\n",
        expect![[r##"
        # mine
        model = 'x'

        [mcp_servers.db]
        command = 'db' # too

        [mcp_servers.kashsearch]
        command = "/opt/kash search/bin"
        args = ["serve"]

        [tui]
    "##]],
    );
    check(
        Client::Codex,
        "mcp_servers = { db = { command = 'db' } }\n",
        expect![[r#"
        mcp_servers = { db = { command = 'db' } , kashsearch = { command = "/opt/kash search/bin", args = ["serve"] } }
    "#]],
    );
}

#[test]
fn a_file_saved_on_windows_keeps_its_form() {
    for (client, text) in [(Client::Cursor, "{\n  \"a\": 1\n}\n"), (Client::Codex, "# mine\na = 1\n")] {
        let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(init(client, &on_windows(text)), on_windows(&init(client, text)));
    }
}

#[test]
fn a_persons_own_entry_stays() {
    for entry in [r#"{"command": "${NPX}", "args": ["kashsearch", "serve"]}"#, r#"{"url": "http://localhost:9/mcp"}"#] {
        let text = format!(r#"{{"mcpServers": {{"kashsearch": {entry}}}}}"#);
        assert_eq!(init(Client::Gemini, &text), text);
    }
}

#[test]
fn a_command_that_moved_is_mended_and_keeps_its_flags() {
    let json = r#"{"mcpServers": {"kashsearch": {"command": "/gone/kashsearch", "args": ["serve", "--headed"]}}}"#;
    assert_eq!(init(Client::Cursor, json), json.replace("/gone/kashsearch", COMMAND));
    let toml = "[mcp_servers.kashsearch]\ncommand = \"/gone/kashsearch\" # mine\nargs = [\"serve\", \"--headed\"]\n";
    assert_eq!(init(Client::Codex, toml), toml.replace("/gone/kashsearch", COMMAND));
}

#[test]
fn approval_lifts_a_refusal_in_either_file() {
    let (approval, refusal) =
        (r#"{"enabledMcpjsonServers": ["kashsearch"]}"#, r#"{"disabledMcpjsonServers": ["kashsearch"]}"#);
    let all = r#"{"enableAllProjectMcpServers": true}"#;
    let cases = [
        (r#"{"enabledMcpjsonServers": ["db"], "disabledMcpjsonServers": ["kashsearch", "x"]}"#, "{}"),
        (approval, refusal),
        (refusal, approval),
        (all, "{}"),
        (all, &all.replace("true", "false")),
    ];
    let mended = cases.map(|(shared, own)| {
        let project = tempfile::tempdir().unwrap();
        init_among(Client::Claude, project.path(), &[(APPROVALS, shared), (OWN_APPROVALS, own)]);
        let read = |file| json::read(&fs::read_to_string(project.path().join(file)).unwrap(), Syntax::Strict).unwrap();
        format!("{} {}", read(APPROVALS), read(OWN_APPROVALS))
    });
    expect![[r#"
        {"enabledMcpjsonServers":["db","kashsearch"],"disabledMcpjsonServers":["x"]} {}
        {"enabledMcpjsonServers":["kashsearch"]} {"disabledMcpjsonServers":[]}
        {"disabledMcpjsonServers":[]} {"enabledMcpjsonServers":["kashsearch"]}
        {"enableAllProjectMcpServers":true} {}
        {"enableAllProjectMcpServers":true,"enabledMcpjsonServers":["kashsearch"]} {"enableAllProjectMcpServers":false}"#]].assert_eq(&mended.join("\n"));
}

#[test]
fn an_entry_that_the_client_would_skip_is_mended() {
    let toml = "[mcp_servers.kashsearch]\ncommand = \"${KS}\"\nargs = [\"serve\"]\nenabled = false # mine\n";
    assert_eq!(init(Client::Codex, toml), toml.replace("false", "true"));
    let remote = init(Client::Claude, r#"{"mcpServers": {"kashsearch": {"url": "http://localhost:9/mcp"}}}"#);
    assert!(remote.contains(r#""type": "http""#), "{remote}");
}

#[test]
fn json_is_read_as_strictly_as_the_client_reads_it() {
    let is_read = |client| ["// mine\n{}", r#"{"a": 1,}"#].map(|text| init(client, text).contains("kashsearch"));
    let read = [Client::Claude, Client::Gemini, Client::Vscode].map(is_read);
    assert_eq!(read, [[false, false], [true, false], [true, true]]);
}

#[test]
fn what_else_keeps_a_client_from_starting_the_server_is_named() {
    let claude = |rest: &str| format!(r#"{{"projects": {{"PROJECT": {{"hasTrustDialogAccepted": true{rest}}}}}}}"#);
    let (claude_state, claude_settings) = ("home/.claude.json", "home/.claude/settings.json");
    let (codex, gemini) = ("home/.codex/config.toml", "home/.gemini/trustedFolders.json");
    let cases = [
        (Client::Claude, claude_state, &*claude("")),
        (Client::Claude, claude_state, &claude("").replace("PROJECT", "PROJECT/..")),
        (Client::Claude, claude_state, &claude(r#", "disabledMcpServers": ["kashsearch"]"#)),
        (Client::Claude, claude_settings, r#"{"enabledMcpjsonServers": ["kashsearch"]}"#),
        (Client::Claude, claude_settings, r#"{"disabledMcpjsonServers": ["kashsearch"]}"#),
        (Client::Claude, OWN_APPROVALS, r#"{"deniedMcpServers": [{"serverName": "kashsearch"}]}"#),
        (Client::Claude, OWN_APPROVALS, r#"{"allowedMcpServers": [{"serverName": "db"}]}"#),
        (Client::Codex, codex, "projects.'PROJECT'.trust_level = 'trusted'"),
        (Client::Codex, codex, "projects.'PROJECT/..'.trust_level = 'trusted'"),
        (Client::Codex, codex, "mcp_servers.kashsearch.enabled = false"),
        (Client::Codex, codex, "model ="),
        (Client::Gemini, gemini, r#"{"PROJECT/home": "TRUST_PARENT"}"#),
        (Client::Gemini, gemini, r#"{"/": "TRUST_FOLDER", "PROJECT": "DO_NOT_TRUST"}"#),
        (Client::Gemini, "home/.gemini/settings.json", r#"{"mcp": {"allowed": ["db"]}}"#),
        (Client::Gemini, "home/.gemini/mcp-server-enablement.json", r#"{"kashsearch": {"enabled": false}}"#),
    ];
    let notes = cases.map(|(client, file, text)| {
        let lines = init_among(client, tempfile::tempdir().unwrap().path(), &[(file, text)]);
        lines.split_once("note: ").map_or("it starts", |(_, note)| note).to_owned()
    });
    expect![[r#"
        it starts
        Claude Code does not trust this folder yet; run claude here and accept its question
        disabledMcpServers in home/.claude.json keeps the server from starting; change it there
        it starts
        disabledMcpjsonServers in home/.claude/settings.json keeps the server from starting; change it there
        deniedMcpServers in .claude/settings.local.json keeps the server from starting; change it there
        allowedMcpServers in .claude/settings.local.json keeps the server from starting; change it there
        it starts
        Codex does not trust this folder yet; run codex here and accept its question
        mcp_servers.kashsearch.enabled in home/.codex/config.toml keeps the server from starting; change it there
        Codex cannot read home/.codex/config.toml; mend it
        TOML parse error at line 1, column 8
          |
        1 | model =
          |        ^
        string values must be quoted, expected literal string
        it starts
        Gemini CLI does not trust this folder yet; run gemini here and accept its question
        mcp.allowed in home/.gemini/settings.json keeps the server from starting; change it there
        kashsearch.enabled in home/.gemini/mcp-server-enablement.json keeps the server from starting; change it there"#]].assert_eq(&notes.join("\n"));
}

#[test]
fn trust_in_a_repository_holds_for_its_folders() {
    let repository = tempfile::tempdir().unwrap();
    let project = repository.path().join("web");
    let trust = [("home/.codex/config.toml", "projects.'PROJECT/..'.trust_level = 'trusted'")];
    assert!(init_among(Client::Codex, &project, &trust).contains("does not trust"));
    assert!(Command::new("git").arg("init").arg(repository.path()).output().unwrap().status.success());
    assert!(!init_among(Client::Codex, &project, &trust).contains("note:"));
}

#[test]
fn a_skill_that_a_person_edited_is_kept() {
    let (project, file) = (tempfile::tempdir().unwrap(), Client::Cursor.skill_file());
    expect![[r#"
        wrote .cursor/mcp.json
        note: .agents/skills/kashsearch/SKILL.md has edits, so it is kept; delete it to get this version's"#]]
    .assert_eq(&init_among(Client::Cursor, project.path(), &[(file, "Mine.")]));
    assert_eq!(fs::read_to_string(project.path().join(file)).unwrap(), "Mine.");
}

#[test]
fn a_guarded_server_gets_no_skill_that_leads_round_it() {
    let project = tempfile::tempdir().unwrap();
    let servers = r#"{"mcpServers": {"kashsearch": {"command": "kashsearch", "args": ["serve", "--deny-inject"]}}}"#;
    expect![[r#"
        .cursor/mcp.json is already set up
        note: the skill is left out: it teaches the command line, where the server's guards do not hold"#]]
    .assert_eq(&init_among(Client::Cursor, project.path(), &[(Client::Cursor.file(), servers)]));
    assert!(!project.path().join(Client::Cursor.skill_file()).exists());
}

#[test]
fn a_file_that_cannot_be_parsed_is_left_alone() {
    check(
        Client::Claude,
        "{\n  \"a\": 1\n  \"b\": 2\n}",
        expect![[r#"
        .mcp.json: Expected comma on line 2 column 9
        Nothing was changed. Mend the file, then run init again."#]],
    );
    check(
        Client::Cursor,
        r#"{"mcpServers": []}"#,
        expect![[r#"
        .cursor/mcp.json: mcpServers is not an object
        Nothing was changed. Mend the file, then run init again."#]],
    );
    check(
        Client::Gemini,
        "[]",
        expect![[r#"
        .gemini/settings.json: the top level is not an object
        Nothing was changed. Mend the file, then run init again."#]],
    );
    check(
        Client::Codex,
        "model = \n",
        expect![[r#"
        .codex/config.toml: TOML parse error at line 1, column 9
          |
        1 | model = 
          |         ^
        string values must be quoted, expected literal string
        Nothing was changed. Mend the file, then run init again."#]],
    );
}

#[test]
fn settings_take_the_place_of_their_earlier_values_and_no_password_is_written() {
    let before = "[mcp_servers.web]\ncommand = \"/gone/kashsearch\"\nargs = [\"--headed\", \"--profile=old\"]\n";
    let flags = "--proxy-bypass a.test --proxy-bypass b.test --deny-inject --profile work --viewport 390x844 --proxy ada:pw@p.test";
    expect![[r#"
        [mcp_servers.web]
        command = "/opt/kash search/bin"
        args = ["serve", "--headed", "--profile", "work", "--proxy-bypass", "a.test", "--proxy-bypass", "b.test", "--viewport", "390x844", "--deny-inject", "--proxy", "env:KASHSEARCH_PROXY"]
        env_vars = ["KASHSEARCH_PROXY"]
    "#]].assert_eq(&init_with(Client::Codex, before, flags));
}

#[test]
fn an_entry_is_judged_by_what_it_runs() {
    let entries = [
        r#""web": {"command": "${NPX}", "args": ["-y", "kashsearch@latest"]}"#,
        r#""kashsearch": {"command": "/gone/wrapper"}"#,
        r#""kashsearch": {"command": "kashsearch", "args": "serve"}"#,
        r#""kashsearch": {"url": "http://localhost:9/mcp"}"#,
    ];
    let mended =
        entries.map(|entry| init_with(Client::Claude, &format!(r#"{{"mcpServers": {{{entry}}}}}"#), "--headed"));
    expect![[r#"
        {"mcpServers": {"web": {"command": "${NPX}", "args": ["-y", "kashsearch@latest", "serve", "--headed"]}}}
        .mcp.json: the server's command /gone/wrapper is not to be found
        Nothing was changed. Mend the file, then run init again.
        .mcp.json: kashsearch is not an entry with a command and a list of args
        Nothing was changed. Mend the file, then run init again.
        .mcp.json: the server is reached by an address or through a script, so its settings cannot be written here
        Nothing was changed. Mend the file, then run init again."#]]
    .assert_eq(&mended.join("\n"));
}

#[test]
fn an_entry_that_would_not_start_is_refused() {
    let entries = [
        r#""args": ["serve", "--headless"]"#,
        r#""args": ["serve", "--cdp", "auto"]"#,
        r#""args": ["serve", "--chrome", "absent-browser"]"#,
        r#""env": {"KASHSEARCH_IDLE": 60}"#,
    ];
    let servers = |entry| format!(r#"{{"mcpServers": {{"kashsearch": {{"command": "kashsearch", {entry}}}}}}}"#);
    let mut errors = Vec::from(entries.map(|entry| init_with(Client::Claude, &servers(entry), "--profile work")));
    errors.push(init(Client::Codex, "[mcp_servers.kashsearch]\nenv = { A = 1 }"));
    let reasons = Vec::from_iter(errors.iter().filter_map(|error| error.lines().next()));
    expect![[r#"
        .mcp.json: the server would refuse its arguments: unexpected argument '--headless' found
        .mcp.json: the server would refuse its arguments: cannot use --profile: the browser at --cdp has a profile of its own
        .mcp.json: the server would refuse its arguments: --chrome absent-browser is not to be found
        .mcp.json: env.KASHSEARCH_IDLE is not a string
        .codex/config.toml: env.A is not a string"#]].assert_eq(&reasons.join("\n"));
    assert!(init(Client::Claude, &servers(r#""type": "http""#)).contains(r#""type": "stdio""#));
}

#[test]
fn the_server_is_not_approved_for_all_projects() {
    let home = tempfile::tempdir().unwrap();
    let (launch, user) = (Launch::new(home.path().into(), COMMAND.into()), UserFiles::new(home.path(), |_| None));
    assert!(matches!(super::run(Client::Claude, &launch, &user), Err(InitError::NoProject)));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
}

#[test]
fn codex_is_told_to_pass_on_the_variables_that_gave_settings() {
    let launch = Launch::new(".".into(), COMMAND.into()).inheriting(vec!["KASHSEARCH_CHROME".into()]);
    let passes = |client: Client| client.register("", &launch).unwrap().0.contains("KASHSEARCH_CHROME");
    assert_eq!([Client::Codex, Client::Claude].map(passes), [true, false]);
}

#[test]
fn each_client_is_told_to_pass_the_variables_on() {
    let passed = |client| {
        let text = init_with(client, "", "--proxy ada:pw@p.test");
        assert!(text.contains(r#""--proxy", "env:KASHSEARCH_PROXY""#) && !text.contains("ada"), "{text}");
        text.lines().rfind(|line| line.contains("KASHSEARCH_PROXY")).unwrap().trim().to_owned()
    };
    expect![[r#"
        "KASHSEARCH_PROXY": "${KASHSEARCH_PROXY}"
        "KASHSEARCH_PROXY": "${env:KASHSEARCH_PROXY}"
        "KASHSEARCH_PROXY": "${env:KASHSEARCH_PROXY}"
        env_vars = ["KASHSEARCH_PROXY"]
        "KASHSEARCH_PROXY": "${KASHSEARCH_PROXY}""#]]
    .assert_eq(&Vec::from_iter(Client::value_variants().iter().copied().map(passed)).join("\n"));
}

#[test]
fn a_guard_that_holds_a_secret_is_an_error_and_is_not_left_out() {
    let settings = Invocation::parse(["kashsearch", "init", "--allow-origin", "tenant7.test"]).unwrap().settings;
    let secrets = Secrets::new([("TENANT".into(), "tenant7".into())]);
    let launch = Launch::new(".".into(), COMMAND.into()).with_settings(settings.typed(), &settings.config, &secrets);
    assert!(launch.is_err_and(|error| error.to_string().starts_with("--allow-origin holds the text of a secret")));
}
