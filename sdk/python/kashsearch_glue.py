# mypy: disable-error-code="import-not-found"
"""Joins a plugin's `extract`, `resolve` and `run` to the exports in wit/plugin.wit, through the generated bindings."""

import json
import sys
import traceback
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

import plugin
from componentize_py_types import Err
from kashsearch import Extraction, Fault, Invocation, Lookup, Node, Page, Tools
from wit_world import exports
from wit_world.imports import settings

if hasattr(exports, "Action"):
    from wit_world.imports import tools

T = TypeVar("T")

for kind, function in [("Extractor", "extract"), ("Stage", "resolve"), ("Action", "run")]:
    if hasattr(exports, kind) and not hasattr(plugin, function):
        raise ImportError(f"plugin.toml announces its {kind.lower()}, so plugin.py must define a function `{function}`")


class Extractor:
    def extract(self, page: Any, request: Any) -> str:
        def call() -> str:
            data = plugin.extract(Page(_Host(page)), Extraction(request.what(), json.loads(settings.all())))
            return json.dumps(data, default=_node_id, allow_nan=False)

        return _run(call)


class Stage:
    def resolve(self, page: Any, request: Any) -> list[SimpleNamespace]:
        def call() -> list[SimpleNamespace]:
            lookup = Lookup(request.verb(), request.target(), request.qualifiers(), json.loads(settings.all()))
            found = plugin.resolve(Page(_Host(page)), lookup)
            return [SimpleNamespace(node=it.node.id, confidence=float(it.confidence)) for it in found]

        return _run(call)


class Action:
    def run(self, request: Any) -> str:
        def call() -> str:
            invocation = Invocation(request.action(), json.loads(request.values()), json.loads(settings.all()))
            return json.dumps(plugin.run(invocation, Tools(_Host(tools))), allow_nan=False)

        return _run(call)


class _Host:
    """A generated page or interface, with its faults raised as the SDK's."""

    def __init__(self, generated: Any) -> None:
        self._generated = generated

    def __getattr__(self, name: str) -> Any:
        def ask(*arguments: object) -> object:
            try:
                return getattr(self._generated, name)(*arguments)
            except Err as error:
                fault = error.value
            raise Fault(fault.kind, fault.message)

        return ask


def _node_id(value: object) -> int:
    if isinstance(value, Node):
        return value.id
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")


def _run(call: Callable[[], T]) -> T:
    """Turns whatever is raised into the call's error, with the traceback in the log."""
    try:
        return call()
    except (Exception, SystemExit) as error:
        sys.stdout.flush()
        frames = traceback.extract_tb(error.__traceback__)
        for frame in (frame for frame in frames if "kashsearch" not in frame.filename):
            print(f"{frame.filename.split('/', 2)[-1]}, line {frame.lineno}, in {frame.name}")
        raise Err(f"{type(error).__name__}: {error}") from None
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
