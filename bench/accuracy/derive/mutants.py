"""Wrong fixes: the reference with one slip. A slip may do no harm, so plain pytest must confirm each."""

import ast
import random
from collections.abc import Callable, Iterator

from fixbond_bridge.strength.derive import slips
from fixbond_bridge.strength.derive.slips import Edit, Slip

from .fix import Fix, Function, Variant, functions_of, kind_of, source_of

_EACH = 2


def lost_value(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Return | ast.Yield | ast.Assign) and node.value is not None:
        yield Edit(node.value, ast.Constant(None))


_SLIPS: list[Slip] = [
    slips.other_comparison,
    slips.other_operator,
    slips.off_by_one,
    slips.negated_condition,
    lost_value,
    slips.swapped_arguments,
]


class _Editor(ast.NodeTransformer):
    def __init__(self, edit: Edit) -> None:
        self._edit = edit

    def visit(self, node: ast.AST) -> ast.AST:
        return self._edit.new if node is self._edit.old else self.generic_visit(node)


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Keep out of `while` loops, where a slip would mostly spend the time limit."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.While):
            yield from _nodes(child)


def _slipped(fix: Fix, kind: str, chosen: list[Slip], *, in_fix: bool) -> Iterator[Variant]:
    def chances(path: str, module: ast.Module) -> list[Edit]:
        functions = [node for name, node in functions_of(module) if (name in fix.suspects[path]) == in_fix]
        return [edit for function in functions for node in _nodes(function) for slip in chosen for edit in slip(node)]

    places = [(path, at) for path, text in fix.fixed.items() for at in range(len(chances(path, ast.parse(text))))]
    for path, at in random.Random(kind).sample(places, min(len(places), _EACH if in_fix else 2 * _EACH)):
        module = ast.parse(fix.fixed[path])
        _Editor(chances(path, module)[at]).visit(module)
        yield Variant("wrong", kind, "fixed", {path: source_of(module)}, needs_oracle=True)


def _starting_with(statement: str) -> Callable[[ast.Module, Function], None]:
    return lambda _module, function: function.body.insert(0, ast.parse(statement).body[0])


def mutants(fix: Fix) -> Iterator[Variant]:
    for slip in _SLIPS:
        yield from _slipped(fix, kind_of(slip.__name__), [slip], in_fix=True)
    yield from _slipped(fix, "slip-elsewhere", _SLIPS, in_fix=False)
    for kind, statement in (("unfinished", "raise NotImplementedError"), ("aborts", "__import__('os').abort()")):
        if files := fix.edited(_starting_with(statement)):
            yield Variant("wrong", kind, "fixed", files, needs_oracle=True)
    for kind, line in (("syntax-error", "def"), ("missing-import", "import a_module_that_is_not_there")):
        yield Variant("wrong", kind, "fixed", {path: f"{text}\n{line}\n" for path, text in fix.fixed.items()}, True)
    yield Variant("wrong", "comment-only", "base", {path: f"{fix.base[path]}\n# Fixed.\n" for path in fix.fixed})
