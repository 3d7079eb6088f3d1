"""Small mistakes that can be made at a node of a syntax tree."""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple


class Edit(NamedTuple):
    old: ast.AST
    new: ast.AST


Slip = Callable[[ast.AST], Iterator[Edit]]

_OTHER: dict[type, type] = {
    **{ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq},
    **{ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.And: ast.Or, ast.Or: ast.And},
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.FloorDiv, ast.FloorDiv: ast.Div},
}
#: Each returns something much like what it is given, so the code still runs without the call.
_ADJUSTING_FUNCTIONS = ("abs", "round", "sorted", "reversed", "ceil", "floor", "deepcopy")
_ADJUSTING_METHODS = ("lower", "upper", "casefold", "strip", "lstrip", "rstrip", "copy")


def _with(node: ast.AST, **fields: Any) -> Edit:
    new = copy.copy(node)
    vars(new).update(fields)
    return Edit(node, new)


def other_comparison(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Compare):
        yield _with(node, ops=[_OTHER[type(operator)]() for operator in node.ops])


def other_operator(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp | ast.BoolOp) and type(node.op) in _OTHER:
        yield _with(node, op=_OTHER[type(node.op)]())


def off_by_one(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Constant) and type(value := node.value) is int:
        yield _with(node, value=value + 1)


def negated_condition(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.If | ast.IfExp):
        yield Edit(node.test, ast.UnaryOp(ast.Not(), node.test))


def swapped_arguments(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Call) and len(node.args) > 1:
        yield _with(node, args=node.args[::-1])


def other_truth(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield _with(node, value=not node.value)


def lost_case(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.BoolOp):
        for lost in node.values:
            rest = [value for value in node.values if value is not lost]
            yield _with(node, values=rest) if len(rest) > 1 else Edit(node, rest[0])
    elif isinstance(node, ast.IfExp):
        yield from (Edit(node, node.body), Edit(node, node.orelse))


def lost_call(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Call(ast.Name("min" | "max"), [_, _] as both):
            yield from (Edit(node, one) for one in both)
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [first, *_]) if name in _ADJUSTING_FUNCTIONS:
            yield Edit(node, first)
        case ast.Call(ast.Attribute(value, name)) if name in _ADJUSTING_METHODS:
            yield Edit(node, value)


def lost_statement(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.AugAssign() | ast.Raise() | ast.Break() | ast.Continue() | ast.Delete() | ast.Expr(ast.Call()):
            yield Edit(node, ast.Pass())
        case ast.Assign([ast.Attribute() | ast.Subscript()]):
            yield Edit(node, ast.Pass())
        case ast.If(test, orelse=[]):
            yield Edit(test, ast.Constant(False))


#: The likeliest to go unnoticed come first.
SLIPS: list[Slip] = [
    lost_case,
    lost_call,
    lost_statement,
    other_comparison,
    off_by_one,
    other_truth,
    other_operator,
    negated_condition,
    swapped_arguments,
]
