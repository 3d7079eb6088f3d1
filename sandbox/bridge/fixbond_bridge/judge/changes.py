"""Tells which tests in the hidden files are new or changed. The rest are the repo's own."""

import ast
import functools
import inspect
from typing import Any

from ..bundle import File
from ..places import REPO

_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Changes:
    def __init__(self, sources: dict[str, bytes], repo: list[File], hidden: list[File]) -> None:
        self._sources = sources
        self._originals = {f"{REPO}/{file.path}": file.content for file in repo}
        self._differing = {
            path for file in hidden if self._originals.get(path := f"{REPO}/{file.path}") != file.content
        }

    def is_changed(self, item: Any) -> bool:
        path = str(item.path)
        if path in self._differing and (path not in self._originals or path not in self._sources):
            return True
        function = inspect.unwrap(getattr(item, "function", None) or len)
        # An inherited test is defined in another file than the one that it is collected from.
        home = getattr(getattr(function, "__code__", None), "co_filename", None)
        name = getattr(function, "__qualname__", "")
        if home not in self._originals and home not in self._sources:
            # Something else has taken the function's place.
            home, name = path, ".".join(item.nodeid.partition("[")[0].split("::")[1:])
        if home not in self._differing or home not in self._sources:
            return False
        before, after = _definitions(self._originals.get(home, b"")), _definitions(self._sources[home])
        return before.get(name) != after.get(name)


@functools.cache
def _definitions(source: bytes) -> dict[str, str]:
    """Return each function's syntax tree as text, with those of the tables of cases that its decorators name."""
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError):
        return {}
    tables: dict[str, str] = {}
    for statement in module.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for name in _names(statement, ast.Store):
                tables[name] = tables.get(name, "") + ast.dump(statement)

    found: dict[str, str] = {}

    def visit(body: list[ast.stmt], prefix: str, decorators: list[ast.expr]) -> None:
        for node in body:
            if isinstance(node, ast.ClassDef):
                visit(node.body, f"{prefix}{node.name}.", [*decorators, *node.decorator_list])
            elif isinstance(node, _Function):
                named = [name for one in (*decorators, *node.decorator_list) for name in _names(one, ast.Load)]
                parts = [*map(ast.dump, (node, *decorators)), *(tables.get(name, "") for name in named)]
                found[prefix + node.name] = "".join(parts)
            elif isinstance(node, ast.If | ast.Try):
                visit([*node.body, *node.orelse], prefix, decorators)

    visit(module.body, "", [])
    return found


def _names(node: ast.AST, context: type) -> list[str]:
    return [child.id for child in ast.walk(node) if isinstance(child, ast.Name) and isinstance(child.ctx, context)]
