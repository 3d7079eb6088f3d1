"""Sorts a module's strings by what it does with them."""

import ast
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .sources import Definition, last_name, string_of

#: A `message` is raised, warned of or logged. `logic` is what the code's input is compared with.
Use = Literal["message", "key", "logic", "other"]

_TELLS = re.compile(r"(?i)(warn(ing)?|error|exception|info|debug|critical|log|print|echo|fail|exit|abort|add_note)$")
_LOOKS_UP = re.compile(r"get|pop|setdefault|getenv|add_argument|add_option|add_parser|option")
_MATCHES = re.compile(r"compile|(full)?match|search|sub|r?split|(starts|ends)with|r?find|[lr]?strip|str[fp]time")


class String(NamedTuple):
    #: An f-string's fixed parts, or a plain string alone.
    pieces: tuple[str, ...]
    use: Use
    #: The dotted name of the function or class that it stands in.
    scope: str


def strings_in(node: ast.AST, use: Use = "other", scope: str = "") -> Iterator[String]:
    """Docstrings and annotations are left out."""
    if (text := string_of(node)) is not None:
        yield String((text,), use, scope)
    elif isinstance(node, ast.JoinedStr):
        yield String(pieces_of(node), use, scope)
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                yield from strings_in(part.value, use, scope)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        inner = f"{scope}.{node.name}".lstrip(".") if isinstance(node, Definition) else scope
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                    yield from strings_in(child, _use_within(node, field, child, use), inner)


def pieces_of(node: ast.JoinedStr) -> tuple[str, ...]:
    """A value stands between each two, so a piece may be empty."""
    pieces = [""]
    for part in node.values:
        if (text := string_of(part)) is None:
            pieces.append("")
        else:
            pieces[-1] += text
    return tuple(pieces)


def _use_within(parent: ast.AST, field: str, child: ast.AST, use: Use) -> Use:
    if isinstance(parent, ast.Compare | ast.MatchValue):
        return "logic"
    if isinstance(parent, ast.Raise) or (isinstance(parent, ast.Assert) and field == "msg"):
        return "message"
    if isinstance(parent, ast.Return) or field in ("keys", "slice"):
        return "key"
    if isinstance(parent, ast.Call) and field != "func":
        callee = last_name(parent.func)
        if _MATCHES.fullmatch(callee):
            return "logic"
        if _LOOKS_UP.fullmatch(callee) and child in parent.args:
            return "key"
        return "message" if _TELLS.search(callee) or use == "message" else "other"
    return use
