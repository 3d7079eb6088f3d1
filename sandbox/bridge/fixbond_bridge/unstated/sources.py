"""Reads a task's files as text and as syntax trees."""

import ast
import codecs
from collections.abc import Iterator
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef

_MOST_BYTES = 2**20


class Change(NamedTuple):
    """A module that the reference writes."""

    path: str
    #: None for a new file.
    before: ast.Module | None
    after: ast.Module
    source: bytes


def text_of(content: bytes) -> str:
    """A binary file has no text, and a huge one is data that nobody reads."""
    if len(content) > _MOST_BYTES:
        return ""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    return "" if b"\0" in content else content.decode("utf-8-sig", "replace")


def parse(source: bytes | None) -> ast.Module | None:
    try:
        return None if source is None else ast.parse(source)
    except (SyntaxError, ValueError):
        return None


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Yield what belongs to a module, class or function itself. Of a definition in it, that is only the top node."""
    waiting = list(ast.iter_child_nodes(scope))[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, Definition | ast.Lambda | ast.comprehension):
            waiting.extend(list(ast.iter_child_nodes(node))[::-1])


def definitions(scope: ast.AST | None, prefix: str = "") -> Iterator[tuple[str, Definition]]:
    """Yield each class and function at any depth with its dotted name, outer ones first."""
    for node in own_nodes(scope) if scope else ():
        if isinstance(node, Definition):
            yield prefix + node.name, node
            yield from definitions(node, f"{prefix}{node.name}.")


def parameters(function: Function | ast.Lambda) -> list[ast.arg]:
    return [node for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)]


def last_name(node: ast.AST) -> str:
    """`a.b.c` gives `c`. What is no name gives nothing."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def string_of(node: ast.AST) -> str | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return value.decode("latin-1") if isinstance(value, bytes) else value if isinstance(value, str) else None
