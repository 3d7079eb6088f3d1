"""The reference with an error in place of a branch that no test was seen to take."""

import ast
from collections.abc import Iterator

from ..changes import is_inert
from ..source import Function, Source, brief
from .hunks import Hunk
from .wrong_fix import WrongFix

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_MEANT_TO_BE_DEAD = ("pragma: no cover", "NotImplementedError", "AssertionError", "assert False", "assert_never")


def unreached_statements(hunk: Hunk, reached: set[int], named: set[str]) -> Iterator[ast.stmt]:
    """Only a function that the tests enter, or that the bug report names, is taken to be about the bug."""
    source, written = hunk.change.fixed, hunk.written_lines()
    for name in dict.fromkeys(filter(None, map(source.function_at, sorted(written)))):
        function = source.functions[name]
        if function.name in named or not reached.isdisjoint(lines_of(function)):
            yield from _first_in_each_block(function, source, written, reached)


def lines_of(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _first_in_each_block(parent: ast.AST, source: Source, written: set[int], reached: set[int]) -> Iterator[ast.stmt]:
    for block in (getattr(parent, field, []) for field in _BLOCKS):
        for node in block:
            if is_inert(node) or isinstance(node, Function | ast.ClassDef | ast.Global | ast.Nonlocal):
                continue
            if not isinstance(node, ast.stmt) or not reached.isdisjoint(lines_of(node)):
                yield from _first_in_each_block(node, source, written, reached)
            elif node.lineno in written:
                around = "".join(source.lines[node.lineno - 2 : node.lineno])
                # An `elif` cannot give way to a plain statement.
                if not source.segment(node).startswith("elif") and not any(
                    word in around for word in _MEANT_TO_BE_DEAD
                ):
                    yield node
                break


def unfinished(hunk: Hunk, statement: ast.stmt) -> WrongFix:
    source = hunk.change.fixed
    change = f"`{brief(source.segment(statement))}` becomes an error at {hunk.path}:{statement.lineno}"
    return WrongFix(
        "unreached", change, {hunk.path: source.spliced({source.span(statement): "raise NotImplementedError"})}
    )
