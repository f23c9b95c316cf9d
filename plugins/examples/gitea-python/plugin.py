"""Files an issue on a Gitea server, as whoever is signed in to it in the browser."""

from kashsearch import Invocation, Json, Tools


def run(request: Invocation, tools: Tools) -> Json:
    tools.navigate(request.settings["site"].rstrip("/") + "/{{repo}}/issues/new")
    if not tools.holds("Create Issue visible"):
        raise LookupError("there is no form for an issue; check the name, and sign in")
    tools.act("fill Title with {{title}}, fill Leave a comment with {{body}}, click Create Issue")
    if tools.holds("url contains /issues/new"):
        raise RuntimeError("Gitea did not take the issue")
    return {"url": tools.query("url")}
