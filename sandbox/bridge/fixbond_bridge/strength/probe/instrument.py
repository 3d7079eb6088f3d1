"""Rewrites a test so that it reports what it sees, takes other inputs, and goes on past what fails."""

import ast
from collections.abc import Collection
from typing import Any

from ..source import Function, Source

#: The built-in name under which rewritten code finds its `Recorder`.
HOOK = "__probe__"

_UNTOUCHED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.JoinedStr, ast.pattern, ast.arguments)
_LITERALS = (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.UnaryOp)


def _hook(method: str, *arguments: Any) -> ast.Call:
    values = [one if isinstance(one, ast.expr) else ast.Constant(one) for one in arguments]
    return ast.Call(ast.Attribute(ast.Name(HOOK, ast.Load()), method, ast.Load()), values, [])


def _within(context: ast.Call, body: list[ast.stmt]) -> ast.stmt:
    return ast.With([ast.withitem(context)], body)


class Instrumenter(ast.NodeTransformer):
    """It uses up the nodes that it is given. `constants` names the module's values that count as inputs."""

    def __init__(self, source: Source, constants: Collection[str] = ()) -> None:
        self._source, self._constants = source, constants
        #: Operands of assertions. They are worth seeing, and there is no use in varying them.
        self._compared: set[ast.AST] = set()
        self._inputs: set[str] = set()
        self._is_deferred = False

    def script(self, body: list[ast.stmt], *, drain: bool = False) -> list[ast.stmt]:
        """Rewrite an example. With `drain`, an iterator that a bare expression gives is looked into."""
        for node in body:
            if drain and isinstance(node, ast.Expr):
                node.value = ast.copy_location(_hook("drain", node.value), node.value)
        return [_within(_hook("whole"), [self.visit(node) for node in body])]

    def function(self, node: Function, *, is_test: bool) -> list[ast.stmt]:
        body: list[ast.stmt] = [self.visit(statement) for statement in node.body]
        if not is_test:
            return body
        varied: list[ast.stmt] = [
            ast.Assign([ast.Name(one.arg, ast.Store())], self._varied(one, ast.Name(one.arg, ast.Load()), one.arg))
            for one in (*node.args.args, *node.args.kwonlyargs)
            if one.arg in self._inputs
        ]
        return [_within(_hook("whole"), [*varied, *body])]

    def visit(self, node: Any) -> Any:
        if isinstance(node, _UNTOUCHED) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            return node
        if isinstance(node, ast.stmt):
            return ast.copy_location(
                _within(_hook("statement", self._source.span(node)), [self._statement(node)]), node
            )
        if isinstance(node, ast.expr) and hasattr(node, "lineno"):
            return self._expression(node)
        return self.generic_visit(node)

    def _statement(self, node: ast.stmt) -> Any:
        if isinstance(node, ast.Assert):
            self._compared.add(node.test)
            if isinstance(node.test, ast.Compare):
                self._compared.update([node.test.left, *node.test.comparators])
            return ast.Expr(self.visit(node.test))
        return self.generic_visit(node)

    def _expression(self, node: ast.expr) -> Any:
        is_compared = node in self._compared
        if isinstance(node, _LITERALS) and _is_literal(node):
            return node if is_compared else self._varied(node, node, None)
        match node:
            case ast.Name(name, ast.Load()) if not is_compared:
                self._inputs.add(name)
                return self._varied(node, node, name) if name in self._constants else node
            case ast.Subscript(slice=index) if _is_literal(index):
                self._compared.add(index)
            case ast.Call(ast.Attribute(attr=name), arguments) if name.startswith("assert") and "Raises" not in name:
                self._compared.update(one for one in arguments if not isinstance(one, ast.Starred))

        # When and how often the code under test calls back is its own affair.
        was_deferred = self._is_deferred
        self._is_deferred |= isinstance(node, ast.Lambda | ast.GeneratorExp)
        self.generic_visit(node)
        self._is_deferred = was_deferred
        if was_deferred or not (is_compared or isinstance(node, ast.Call | ast.Await)):
            return node
        return _hook("see", self._source.span(node), node)

    def _varied(self, place: ast.AST, value: ast.expr, name: str | None) -> ast.expr:
        return _hook("vary", self._source.span(place), name, value)


def _is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
