"""The reference with one slip in a line that it wrote."""

import ast
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ..changes import is_inert
from ..source import Source, brief
from .hunks import Hunk
from .slips import SLIPS, Edit
from .wrong_fix import WrongFix, compiles

_ATOMS = (ast.Constant, ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.stmt)
#: An expression that is directly in one of these needs no brackets.
_ROOMY = (ast.stmt, ast.keyword, ast.List)


def mutations(hunks: list[Hunk], spared: dict[str, set[int]]) -> Iterator[WrongFix]:
    """Take turns among the hunks and the kinds of slip, so that any first few are a fair sample."""
    rows = []
    for hunk in hunks:
        lines = hunk.written_lines() - spared.get(hunk.path, set())
        parents = dict(_nodes_near(hunk.change.fixed.tree, lines))
        for rank, slip in enumerate(SLIPS):
            edits = [edit for node in parents for edit in slip(node) if _touches(edit.old, lines)]
            rows.append((rank, [(hunk, edit, parents[edit.old]) for edit in edits if edit.old in parents]))
    for turn in zip_longest(*(row for _, row in sorted(rows, key=lambda row: row[0]))):
        for hunk, edit, parent in filter(None, turn):
            source = hunk.change.fixed
            text = source.spliced({source.span(edit.old): _written(source, edit, parent)})
            if compiles(text):
                change = f"{_in_words(source, edit, parent)} at {hunk.path}:{vars(edit.old)['lineno']}"
                yield WrongFix("mutation", change, {hunk.path: text}, hunk=hunk.place)


def _in_words(source: Source, edit: Edit, parent: ast.AST) -> str:
    words = f"`{brief(source.segment(edit.old))}` becomes `{brief(ast.unparse(edit.new))}`"
    # A line may hold the same number twice.
    is_vague = isinstance(edit.old, ast.Constant) and isinstance(parent, ast.expr)
    return f"{words} in `{brief(source.segment(parent), 60)}`" if is_vague else words


def _touches(node: Any, lines: set[int]) -> bool:
    return not hasattr(node, "lineno") or not lines.isdisjoint(range(node.lineno, node.end_lineno + 1))


def _nodes_near(parent: ast.AST, lines: set[int]) -> Iterator[tuple[ast.AST, ast.AST]]:
    typing = (getattr(parent, "annotation", None), getattr(parent, "returns", None))
    for node in ast.iter_child_nodes(parent):
        # Before Python 3.12, the parts of an f-string have no true position.
        if _touches(node, lines) and not (is_inert(node) or node in typing or isinstance(node, ast.JoinedStr)):
            yield node, parent
            yield from _nodes_near(node, lines)


def _written(source: Source, edit: Edit, parent: ast.AST) -> str:
    start, end = source.span(edit.old)
    before, text = source.text[start - 1 : start], ast.unparse(edit.new)
    is_enclosed = before + source.text[end : end + 1] == "()"
    is_alike = isinstance(edit.old, ast.Compare) and isinstance(edit.new, ast.Compare)
    if not (is_enclosed or is_alike or isinstance(edit.new, _ATOMS) or isinstance(parent, _ROOMY)):
        return f"({text})"
    return f" {text}" if before.isalpha() else text
