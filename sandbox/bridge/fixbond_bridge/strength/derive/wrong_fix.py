"""The form of a derived fix, and what makes one worth trying."""

import ast
import builtins
from typing import Literal, NamedTuple

from ..changes import Change
from ..source import UNPARSABLE


class WrongFix(NamedTuple):
    kind: Literal["special-case", "hunk", "unreached", "mutation"]
    #: How it differs from the tree that it starts from, in words.
    change: str
    #: Whole modules, by path.
    texts: dict[str, str]
    start: Literal["base", "reference"] = "reference"
    #: The hunk that it leaves out or mutates.
    hunk: str | None = None


def compiles(text: str) -> bool:
    try:
        compile(text, "", "exec", dont_inherit=True)
    except UNPARSABLE:
        return False
    return True


def is_coherent(text: str, change: Change) -> bool:
    """Tell whether a blend of the base and the reference defines what it uses. Any test at all catches the others."""
    return compiles(text) and _undefined(ast.parse(text)) <= _undefined(change.base.tree) | _undefined(
        change.fixed.tree
    )


def _undefined(tree: ast.Module) -> set[str]:
    used: set[str] = set()
    defined = set(vars(builtins))
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, context) | ast.Attribute(_, name, context):
                (used if isinstance(context, ast.Load) else defined).add(name)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                defined.add(name)
            case ast.alias(name, alias):
                defined.add(alias or name.partition(".")[0])
    return used - defined
