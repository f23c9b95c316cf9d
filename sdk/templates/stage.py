from kashsearch import Candidate, Lookup, Page


def resolve(page: Page, request: Lookup) -> list[Candidate]:
    marked = page.select("[data-action]")
    return [Candidate(node, 0.9) for node in marked if node.attribute("data-action") == request.target]
