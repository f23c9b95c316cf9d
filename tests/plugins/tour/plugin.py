"""Goes through the Python SDK. The test puts the sources of three new plugins beside it."""

import new_action
import new_extractor
import new_stage
from kashsearch import Fault

resolve = new_stage.resolve
run = new_action.run


def fault_of(question):
    try:
        question()
    except Fault as fault:
        return fault.kind


def fail():
    print("about to fail")
    raise LookupError("no such chair")


def extract(page, request):
    if request.what == "fail":
        fail()
    if not request.what.endswith("tour"):
        return new_extractor.extract(page, request)
    return [
        {
            "text": price.text,
            "children": [child.tag for child in price.children],
            "heading": price.follow("heading").name,
            "attributes": price.attributes,
            "left": price.rect.x,
            "matches": price.matches("h2 + p"),
            "bold": page.read(price.select("b"), "text"),
            "markdown": page.markdown([price]),
            "evaluated": page.evaluate("document.title"),
            "faults": [fault_of(lambda: page.select("::")), fault_of(lambda: page.evaluate("document.title = 1"))],
            "$node": price.parent.select("button")[0],
        }
        for price in page.select(".price")
    ]
