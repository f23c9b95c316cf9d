use std::fs;

use clap::ValueEnum;
use expect_test::{Expect, expect};
use kashsearch_page::secrets::Secrets;

use super::{APPROVALS, Client, Launch, plan, run};
use crate::cli::arguments::Invocation;

const COMMAND: &str = "/opt/kash search/bin";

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
    assert!(plan(client, &launch).unwrap().iter().all(|change| change.text.is_none()));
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
fn approval_lifts_a_refusal() {
    let settings = r#"{"enabledMcpjsonServers": ["db"], "disabledMcpjsonServers": ["kashsearch", "x"]}"#;
    expect![[r#"{"enabledMcpjsonServers": ["db", "kashsearch"], "disabledMcpjsonServers": [ "x"]}"#]]
        .assert_eq(&super::json::approve_server(settings, "kashsearch").unwrap());
    let all = r#"{"enableAllProjectMcpServers": true}"#;
    assert_eq!(super::json::approve_server(all, "kashsearch").unwrap(), all);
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
    let flags = "--allow-origin a.test,b.test --deny-inject --profile work --viewport 390x844 --proxy ada:pw@p.test";
    expect![[r#"
        [mcp_servers.web]
        command = "/opt/kash search/bin"
        args = ["serve", "--headed", "--profile", "work", "--viewport", "390x844", "--allow-origin", "a.test", "--allow-origin", "b.test", "--deny-inject", "--proxy", "env:KASHSEARCH_PROXY"]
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
