"""The Python SDK. A plugin's `plugin.py` defines one or more of:

    def extract(page: Page, request: Extraction) -> Json: ...
    def resolve(page: Page, request: Lookup) -> list[Candidate]: ...
    def run(request: Invocation, tools: Tools) -> Json: ...

What it prints goes to the call's log. It has no files, so it must import all that it needs at its top.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

Json: TypeAlias = "Mapping[str, Json] | Sequence[Json] | Node | str | float | bool | None"
"""A list of records, one dict, or a string whose paragraphs are parted by blank lines.

A record's field `"$node"`, set to a Node, is shown as that element's ref. None leaves the page to the next extractor.
"""

# fmt: off
State: TypeAlias = Literal[
    "visible", "rendered", "on-screen", "pinned", "block", "bold", "struck", "preformatted", "control", "row",
    "checked", "selected", "pressed", "expanded", "current", "disabled", "read-only", "required", "invalid", "focused",
]
# fmt: on
Field: TypeAlias = Literal[
    "tag", "role", "name", "text", "all-text", "line", "data", "value", "url", "json", "html", "visible-html"
]
Quantity: TypeAlias = Literal["font-size", "heading-level"]
Relation: TypeAlias = Literal[
    "parent", "previous-sibling", "next-sibling", "last", "control", "row", "landmark", "frame", "heading"
]


class Fault(Exception):
    """Why the host gave no answer."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind
        """From an open set: `bad-selector`, `side-effect`, `not_found`, `off_site` and the others that wit/ names."""


@dataclass(frozen=True)
class Extraction:
    """A call of the `extract` tool."""

    what: str
    """The caller's own words, such as `product prices`."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The plugin's settings, with the user's values in place of the defaults."""


@dataclass(frozen=True)
class Lookup:
    """The search for one target of an intent, such as `click the second Delete button`."""

    verb: str
    """What is to be done to the target, such as `click`."""
    target: str
    """The words that name it, without its qualifiers: `Delete`."""
    qualifiers: list[tuple[str, str]]
    """Kinds and values. The host applies them, so a stage need not."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The plugin's settings, with the user's values in place of the defaults."""


@dataclass(frozen=True)
class Invocation:
    """A call of one of the plugin's actions."""

    action: str
    """Its name in `plugin.toml`."""
    values: Mapping[str, Any]
    """The caller's values, checked against the action's `params` and with their defaults."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The plugin's settings, with the user's values in place of the defaults."""


@dataclass(frozen=True)
class Candidate:
    """An element that a target may mean, and a confidence from 0 to 1."""

    node: Node
    confidence: float


@dataclass(frozen=True)
class Rect:
    """A box in CSS pixels, from the corner of the top document."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class _Span:
    start: int
    end: int


class _Host(Protocol):
    """The resource `page` of wit/model.wit, with faults raised as Fault."""

    def url(self) -> str: ...
    def title(self) -> str: ...
    def viewport(self) -> Rect: ...
    def scope(self) -> _Span: ...
    def select(self, within: _Span, selector: str) -> list[int]: ...
    def read(self, nodes: list[int], field: str) -> list[str | None]: ...
    def test(self, nodes: list[int], state: str) -> list[bool]: ...
    def measure(self, nodes: list[int], quantity: str) -> list[float | None]: ...
    def follow(self, nodes: list[int], relation: str) -> list[int | None]: ...
    def boxes(self, nodes: list[int]) -> list[Rect]: ...
    def attributes(self, nodes: list[int]) -> list[list[tuple[str, str]]]: ...
    def markdown(self, nodes: list[int]) -> str: ...
    def evaluate(self, script: str) -> str: ...


def _select(host: _Host, within: _Span, selector: str) -> list[Node]:
    return [Node(found, host) for found in host.select(within, selector)]


def _rect(box: Rect) -> Rect:
    return Rect(box.x, box.y, box.width, box.height)


class Page:
    """One tab at one moment: every element and run of text, hidden ones too, frames and shadow roots stitched in."""

    def __init__(self, host: _Host) -> None:
        self._host = host

    @property
    def url(self) -> str:
        """The top document's address."""
        return self._host.url()

    @property
    def title(self) -> str:
        """The top document's title."""
        return self._host.title()

    @property
    def viewport(self) -> Rect:
        """The part of the page that is on screen."""
        return _rect(self._host.viewport())

    @property
    def root(self) -> Node:
        """The document element. Start here to look beyond the region that the caller narrowed the call to."""
        return Node(0, self._host)

    @property
    def nodes(self) -> list[Node]:
        """Every node in scope, in document order."""
        scope = self._host.scope()
        return [Node(index, self._host) for index in range(scope.start, scope.end)]

    def select(self, selector: str) -> list[Node]:
        """The elements in scope that match a CSS selector list, in document order."""
        return _select(self._host, self._host.scope(), selector)

    def read(self, nodes: Sequence[Node], field: Field | str) -> list[str | None]:
        """One field of many nodes in a single call; `@NAME` is the attribute NAME."""
        return self._host.read([node.id for node in nodes], field)

    def json_ld(self) -> list[Any]:
        """Every JSON-LD block of the top document that is well-formed."""
        blocks = []
        scripts = [script for script in self.root.select("script[type*='ld+json' i]") if not script.follow("frame")]
        for source in self.read(scripts, "json"):
            with suppress(ValueError):
                blocks.append(json.loads(source or "", strict=False))
        return blocks

    def markdown(self, nodes: Sequence[Node]) -> str:
        """The visible text in `nodes` as one Markdown document."""
        return self._host.markdown([node.id for node in nodes])

    def evaluate(self, script: str) -> str:
        """Runs read-only JavaScript on the live page. Its value must be a primitive, and comes back as text."""
        return self._host.evaluate(script)


@dataclass(frozen=True, order=True)
class Node:
    """An element or a run of text. Nodes compare by their place in document order."""

    id: int
    """Its place in document order. It means nothing beyond this call."""
    _host: _Host = field(compare=False, repr=False)

    @property
    def tag(self) -> str:
        """Its tag in lower case; empty for text."""
        return self.read("tag") or ""

    @property
    def role(self) -> str:
        """Its ARIA role where there is one, `generic` for a plain element, `text` for text."""
        return self.read("role") or ""

    @property
    def name(self) -> str:
        """Its accessible name or, for a control without one, a guess."""
        return self.read("name") or ""

    @property
    def text(self) -> str:
        """All the text that a person can see in it, on one line."""
        return self.read("text") or ""

    @property
    def value(self) -> str | None:
        """What a field holds now. Never a password."""
        return self.read("value")

    @property
    def url(self) -> str | None:
        """A link's or an image's absolute address."""
        return self.read("url")

    @property
    def rect(self) -> Rect:
        """Its box. It means nothing unless the node is rendered."""
        return _rect(self._host.boxes([self.id])[0])

    @property
    def attributes(self) -> dict[str, str]:
        """Every attribute but `style`."""
        return dict(self._host.attributes([self.id])[0])

    @property
    def parent(self) -> Node | None:
        return self.follow("parent")

    @property
    def children(self) -> list[Node]:
        """Its children, text too."""
        children = []
        child = Node(self.id + 1, self._host) if self._end > self.id + 1 else None
        while child:
            children.append(child)
            child = child.follow("next-sibling")
        return children

    def attribute(self, name: str) -> str | None:
        return self._host.read([self.id], f"@{name}")[0]

    def read(self, field: Field) -> str | None:
        return self._host.read([self.id], field)[0]

    def has_state(self, state: State) -> bool:
        return self._host.test([self.id], state)[0]

    def measure(self, quantity: Quantity) -> float | None:
        return self._host.measure([self.id], quantity)[0]

    def follow(self, relation: Relation) -> Node | None:
        relative = self._host.follow([self.id], relation)[0]
        return None if relative is None else Node(relative, self._host)

    def select(self, selector: str) -> list[Node]:
        """The elements within it that match a CSS selector list, in document order."""
        return _select(self._host, _Span(self.id + 1, self._end), selector)

    def matches(self, selector: str) -> bool:
        return bool(_select(self._host, _Span(self.id, self.id + 1), selector))

    @property
    def _end(self) -> int:
        """One past the id of the last node within it."""
        return (self.follow("last") or self).id + 1


@dataclass(frozen=True)
class Response:
    """What a server answered, after any redirects."""

    status: int
    url: str
    headers: dict[str, str]
    """Those that the page's own scripts could read, with names in lower case."""
    body: str


class _HostTools(Protocol):
    """The interface `tools` of wit/tools.wit, with faults raised as Fault."""

    def call(self, tool: str, arguments: str) -> str: ...
    def request(self, method: str, url: str, headers: list[tuple[str, str]], body: str | None) -> Any: ...


class Tools:
    """The browser. Each call returns once the page has settled, and is held to the plugin's `sites` and `access`."""

    def __init__(self, host: _HostTools) -> None:
        self._host = host

    def call(self, tool: str, **arguments: object) -> Any:
        """Calls any tool that wit/tools.wit lists."""
        return json.loads(self._host.call(tool, json.dumps(arguments, default=dict)))

    def navigate(self, url: str) -> str:
        """Opens an address, which may be relative to the open page, and gives the view."""
        return str(self.call("navigate", url=url))

    def act(self, intent: str, values: Mapping[str, object] | None = None, **options: object) -> str:
        """Carries out an intent, and gives what changed. `{{name}}` stands for one of `values`, or the action's own."""
        return str(self.call("act", intent=intent, values=values, **options))

    def query(self, question: str) -> str:
        """Answers a question. One that has no sure answer raises a Fault of the kind `no_answer`."""
        return str(self.call("query", question=question))

    def holds(self, condition: str, values: Mapping[str, object] | None = None) -> bool:
        """The tool `assert`, whose name Python keeps for itself."""
        return bool(self.call("assert", condition=condition, values=values))

    def watch(self, condition: str, **options: object) -> str:
        """Waits until a condition holds, and gives what changed."""
        return str(self.call("watch", condition=condition, **options))

    def extract(self, what: str, **options: object) -> Any:
        """All of the data, however long."""
        return self.call("extract", what=what, **options)

    def find(self, keyword: str, **options: object) -> str:
        """Finds text, and gives the view around it."""
        return str(self.call("find", keyword=keyword, **options))

    def view(self, region: str | None = None) -> str:
        """The view of a region, or of the page."""
        return str(self.call("view", region=region))

    def back(self) -> str:
        """Goes back, and gives the view."""
        return str(self.call("back"))

    def request(
        self, url: str, method: str = "GET", headers: Mapping[str, str] | None = None, body: str | None = None
    ) -> Response:
        """Sends a request as the open page would, with its cookies. An error status is a response like any other."""
        answer = self._host.request(method, url, list((headers or {}).items()), body)
        return Response(answer.status, answer.url, dict(answer.headers), answer.body)
