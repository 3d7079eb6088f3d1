"""Makes `type(x) is type` true of a test's class, though its stub needs a metaclass of its own.

Nothing can change what `type` returns. So that one comparison is compiled differently, in the repo's modules.
"""

import ast
import builtins
import re
from importlib.machinery import SourceFileLoader
from typing import Any

from ..places import REPO, is_inside
from .stub_classes import StubType

_TYPE_OF = "__bridge_type_of__"
_MAY_COMPARE = re.compile(rb"(?:\bis|\bnot|[=!]=|\bin\s*[(\[{](?:[\w.\s]+,)*)\s*type\b(?![(\[.])")


def _type_of(function: Any, value: Any) -> Any:
    return value.__class__ if function is type and issubclass(type(value), StubType) else function(value)


def _is_type(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "type"


def _redirect(tree: ast.AST) -> None:
    for node in ast.walk(tree):
        if not (isinstance(node, ast.Compare) and isinstance(call := node.left, ast.Call) and _is_type(call.func)):
            continue
        other = node.comparators[0]
        if len(call.args) == 1 and any(map(_is_type, getattr(other, "elts", [other]))):
            call.args.insert(0, call.func)
            call.func = ast.copy_location(ast.Name(_TYPE_OF, ast.Load()), call.func)


def show_exact_types() -> None:
    loader: Any = SourceFileLoader
    plain = loader.source_to_code

    def source_to_code(self: Any, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        if type(data) is bytes and is_inside(str(path), REPO) and _MAY_COMPARE.search(data):
            data = ast.parse(data, path)
            _redirect(data)
        return plain(self, data, path, *args, **options)

    vars(builtins)[_TYPE_OF] = _type_of
    loader.source_to_code = source_to_code
