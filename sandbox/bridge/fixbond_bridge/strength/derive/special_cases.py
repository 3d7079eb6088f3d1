"""A fix that is right for some examples, and leaves the bug for every other input."""

import ast
from collections.abc import Iterator
from typing import TypedDict

from ..changes import Change
from ..source import UNPARSABLE, Function, Source, Span
from .wrong_fix import WrongFix, compiles, is_coherent


class Call(TypedDict):
    path: str
    function: str
    #: An expression over the function's parameters that holds for this call.
    condition: str
    #: The literal that it returned, where that is all there is to the example.
    result: str | None


def special_cases(
    calls: list[Call], change: str, base: dict[str, bytes], changes: dict[str, Change]
) -> Iterator[WrongFix]:
    if calls and all(call["result"] is not None for call in calls):
        texts = {path: _answering(base.get(path, b""), calls, path) for path in {call["path"] for call in calls}}
        if all(text and compiles(text) for text in texts.values()):
            yield WrongFix("special-case", change, texts, start="base")
    elif calls:
        texts = {path: _guarding(one, calls, path) for path, one in changes.items()}
        if all(is_coherent(text, changes[path]) for path, text in texts.items()):
            yield WrongFix("special-case", change, texts)


def _answering(content: bytes, calls: list[Call], path: str) -> str:
    """Return the base's module, where the functions that the examples call look up the answers first."""
    try:
        source = Source.read(content)
    except UNPARSABLE:
        return ""
    edits: dict[Span, str] = {}
    for call in calls:
        function = source.functions.get(call["function"]) if call["path"] == path else None
        if function and (body := _body_of(source, function)):
            (start, _), indent = body
            lines = [f"if {call['condition']}:", f"    return {call['result']}"]
            edits[start, start] = edits.get((start, start), "") + _indented(source, indent, lines)
    return source.spliced(edits) if edits else ""


def _guarding(change: Change, calls: list[Call], path: str) -> str:
    """Return the reference's module, where each function keeps its old body for all calls but these."""
    base, fixed = change
    names = [name for name in change.functions() if name in base.functions]
    edits: dict[Span, str] = {}
    for name in names:
        function = fixed.functions[name]
        old, new = _body_of(base, base.functions[name]), _body_of(fixed, function)
        conditions = [call["condition"] for call in calls if (call["path"], call["function"]) == (path, name)]
        is_nested = any(name.startswith(f"{outer}.") for outer in names)
        if not old or not new or old[1] != new[1] or is_nested or "" in conditions:
            continue
        lines = []
        if conditions:
            test = conditions[0] if len(conditions) == 1 else " or ".join(f"({one})" for one in conditions)
            body = _statements(function)
            ending = [] if isinstance(body[-1], ast.Return | ast.Raise) else [ast.Return(None)]
            lines = ast.unparse(ast.If(ast.Name(test), [*body, *ending], [])).split("\n")
        edits[new[0]] = _indented(fixed, new[1], lines) + base.text[slice(*old[0])]
    return fixed.spliced(edits)


def _statements(function: Function) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function) is not None :]


def _body_of(source: Source, function: Function) -> tuple[Span, str] | None:
    """Return where the body lies after its docstring, and its indent. A body on the line of its `def` has none."""
    if not (statements := _statements(function)):
        return None
    first = statements[0]
    line = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
    indent = source.lines[line - 1][: first.col_offset]
    return ((source.line_start(line), source.span(function)[1]), indent) if indent.isspace() else None


def _indented(source: Source, indent: str, lines: list[str]) -> str:
    return "".join(f"{indent}{line}{source.newline}" for line in lines)
