from kashsearch import Extraction, Json, Page


def extract(page: Page, request: Extraction) -> Json:
    headings = page.select("h1, h2, h3, h4, h5, h6, [role=heading]")
    return {"title": page.title, "headings": [node.text for node in headings if node.has_state("visible")]}
