"""What a reference does to the behaviour of each module."""

import ast
import contextlib
from typing import Any, NamedTuple

from ..bundle import File
from .source import UNPARSABLE, Function, Source

_LABELS = ("__version__", "__version_info__", "__all__", "__author__", "VERSION")
_TYPING = ("annotation", "returns", "type_comment", "type_ignores", "type_params")


class Change(NamedTuple):
    base: Source
    fixed: Source

    def functions(self) -> list[str]:
        """Name the functions that are new, or whose own code differs."""
        return [
            name for name, node in self.fixed.functions.items() if self._differs(self.base.functions.get(name), node)
        ]

    def _differs(self, old: Function | None, new: Function) -> bool:
        if old is None:
            return True
        if self.base.segment(old) == self.fixed.segment(new):
            return False
        before, after = (essence([one.args, one.body], nested=False) for one in (old, new))
        return bool(before != after)


def changes_of(base: list[File], fixed: list[File]) -> dict[str, Change]:
    """Pair the modules that the reference writes with what they were. One that does not parse is left out."""
    before = {file.path: file.content for file in base}
    changes = {}
    for path, kind, content in fixed:
        if path.endswith(".py") and kind != "link":
            with contextlib.suppress(*UNPARSABLE):
                changes[path] = Change(Source.read(before.get(path, b"")), Source.read(content))
    return changes


def is_inert(node: object) -> bool:
    """Tell whether a statement is only documentation, typing, an import or a version."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
            return True
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name in _LABELS
        case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
            return True
    return False


def essence(node: Any, *, nested: bool = True) -> Any:
    """Return a value that is equal for two trees if they differ only in what is inert."""
    if isinstance(node, list):
        return [essence(item, nested=nested) for item in node if not is_inert(item)]
    if not isinstance(node, ast.AST):
        return repr(node)
    if isinstance(node, Function) and not nested:
        return node.name
    if isinstance(node, ast.AnnAssign) and node.value:
        node = ast.Assign([node.target], node.value)
    fields = [getattr(node, name, None) for name in node._fields if name not in _TYPING]
    return type(node), essence(fields, nested=nested)
