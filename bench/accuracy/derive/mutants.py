"""Wrong fixes: the reference with one slip. A slip may do no harm, so plain pytest must confirm each."""

import ast
import random
from collections.abc import Callable, Iterator

from .fix import Fix, Function, Variant, functions_of, kind_of, source_of

#: Returns what makes the slip at a node, if it can be made there.
Slip = Callable[[ast.AST], Callable[[], None] | None]

_OTHER: dict[type, type] = {
    **{ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq},
    **{ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.And: ast.Or, ast.Or: ast.And},
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.FloorDiv, ast.FloorDiv: ast.Div},
}
_EACH = 2


def other_comparison(node: ast.AST) -> Callable[[], None] | None:
    if isinstance(node, ast.Compare):
        return lambda: setattr(node, "ops", [_OTHER[type(operator)]() for operator in node.ops])
    return None


def other_operator(node: ast.AST) -> Callable[[], None] | None:
    if isinstance(node, ast.BinOp | ast.BoolOp) and type(node.op) in _OTHER:
        return lambda: setattr(node, "op", _OTHER[type(node.op)]())
    return None


def off_by_one(node: ast.AST) -> Callable[[], None] | None:
    if isinstance(node, ast.Constant) and type(value := node.value) is int:
        return lambda: setattr(node, "value", value + 1)
    return None


def negated_condition(node: ast.AST) -> Callable[[], None] | None:
    if isinstance(node, ast.If | ast.IfExp):
        return lambda: setattr(node, "test", ast.UnaryOp(ast.Not(), node.test))
    return None


def lost_value(node: ast.AST) -> Callable[[], None] | None:
    if isinstance(node, ast.Return | ast.Yield | ast.Assign) and node.value is not None:
        return lambda: setattr(node, "value", ast.Constant(None))
    return None


def swapped_arguments(node: ast.AST) -> Callable[[], None] | None:
    return node.args.reverse if isinstance(node, ast.Call) and len(node.args) > 1 else None


_SLIPS: list[Slip] = [other_comparison, other_operator, off_by_one, negated_condition, lost_value, swapped_arguments]


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Keep out of `while` loops, where a slip would mostly spend the time limit."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.While):
            yield from _nodes(child)


def _slipped(fix: Fix, kind: str, slips: list[Slip], *, in_fix: bool) -> Iterator[Variant]:
    def chances(path: str, module: ast.Module) -> list[Callable[[], None]]:
        functions = [node for name, node in functions_of(module) if (name in fix.suspects[path]) == in_fix]
        return [make for function in functions for node in _nodes(function) for slip in slips if (make := slip(node))]

    places = [(path, at) for path, text in fix.fixed.items() for at in range(len(chances(path, ast.parse(text))))]
    for path, at in random.Random(kind).sample(places, min(len(places), _EACH if in_fix else 2 * _EACH)):
        module = ast.parse(fix.fixed[path])
        chances(path, module)[at]()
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
