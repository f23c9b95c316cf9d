from kashsearch import Invocation, Json, Tools


def run(request: Invocation, tools: Tools) -> Json:
    tools.navigate(request.values["path"])
    return {"title": tools.query("title")}
