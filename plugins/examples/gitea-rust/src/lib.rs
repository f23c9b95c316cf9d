//! Files an issue on a Gitea server, as whoever is signed in to it in the browser.

use kashsearch_sdk::{Action, Invocation, Result, Tools, Value, json, register, settings};

struct Gitea;

impl Action for Gitea {
    fn run(_request: &Invocation, tools: &Tools) -> Result<Value> {
        let site = settings()["site"].as_str().unwrap_or_default().trim_end_matches('/').to_owned();
        tools.navigate(&(site + "/{{repo}}/issues/new"))?;
        if !tools.assert("Create Issue visible")? {
            return Err("there is no form for an issue; check the name, and sign in".into());
        }
        tools.act("fill Title with {{title}}, fill Leave a comment with {{body}}, click Create Issue")?;
        if tools.assert("url contains /issues/new")? {
            return Err("Gitea did not take the issue".into());
        }
        Ok(json!({ "url": tools.query("url")? }))
    }
}

register!(Action for Gitea);
