"""The modules, names, members and imports that the reference introduces and a hidden file spells."""

import ast
import builtins
import collections
import io
from collections.abc import Iterator
from functools import partial

from .demands import Demands
from .renaming import rename_everywhere, rename_import
from .sources import Change, Definition, definitions, last_name, own_nodes, string_of
from .stated import Stated
from .suspect import Suspect

#: A fix that makes a class act like one of these has no choice of names.
_MODELS = (list, set, dict, collections.OrderedDict, collections.deque, io.StringIO, io.BytesIO, int, OSError)
STANDARD = {*(name for model in _MODELS for name in dir(model)), "send", "throw", "aclose", "asend", "athrow"}


def new_names(changes: list[Change], new_paths: set[str], demands: Demands, stated: Stated) -> Iterator[Suspect]:
    seen = set()
    for change in changes:
        for suspect in _introduced(change, change.path in new_paths):
            name = suspect.thing
            if name in seen or _is_special(name) or not _is_spelt(name, demands):
                continue
            if not stated.report_names(name) and not stated.repo_names(name):
                seen.add(name)
                yield suspect
    for change in changes:
        for name in sorted(_new_imports(change) - seen):
            module = module_name(change.path)
            if (module, name) in demands.pairs and not (stated.report_names(name) or stated.repo_exports(module, name)):
                yield Suspect("import", name, change.path, partial(rename_import, name))


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]


def _is_special(name: str) -> bool:
    return not name.isidentifier() or name == "_" or (name.startswith("__") and name.endswith("__"))


def _is_spelt(name: str, demands: Demands) -> bool:
    is_mangled = name.startswith("__") and any(one.endswith(name) for one in demands.names)
    return is_mangled or name in demands.names or name in demands.keywords


def _introduced(change: Change, is_new_file: bool) -> Iterator[Suspect]:
    """Locals are left out, since no test can reach them."""
    path = change.path
    if is_new_file:
        yield Suspect("module", module_name(path), path, partial(rename_everywhere, module_name(path)))
    for name in sorted(_bound_in(change.after) - _bound_in(change.before) - set(dir(builtins))):
        yield Suspect("name", name, path, partial(rename_everywhere, name))
    had = _members(change.before)
    for name, is_foreign in _members(change.after).items():
        if name not in had and name not in STANDARD:
            vary = partial(rename_everywhere, name)
            yield (
                Suspect("private", name, path, vary)
                if name[0] == "_"
                else Suspect("member", name, path, vary, is_foreign)
            )


def _bound_in(scope: ast.AST | None) -> set[str]:
    return {
        node.name if isinstance(node, Definition) else node.id
        for node in (own_nodes(scope) if scope else ())
        if isinstance(node, Definition) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }


def _members(module: ast.Module | None) -> dict[str, bool]:
    """Return each method and attribute that is defined or set, and whether its object may be of a library's class."""
    found: dict[str, bool] = {}
    for node in ast.walk(module) if module else ():
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            found[node.attr] = True
        elif isinstance(node, ast.Call) and last_name(node.func) in ("setattr", "__setattr__"):
            found.update((name, True) for name in map(string_of, node.args[-2:-1]) if name)
    for _, node in definitions(module):
        if isinstance(node, ast.ClassDef):
            own = {
                one.attr for one in ast.walk(node) if isinstance(one, ast.Attribute) and last_name(one.value) == "self"
            }
            has_base = any(last_name(base) != "object" for base in node.bases)
            found.update(dict.fromkeys(sorted(_bound_in(node) | (own & found.keys())), has_base))
    return found


def _new_imports(change: Change) -> set[str]:
    if change.before is None:
        had = set()
    else:
        nodes = list(ast.walk(change.before))
        # A star may have brought any name in, and one that the base uses without its import is no invention.
        if any(isinstance(node, ast.alias) and node.name == "*" for node in nodes):
            return set()
        had = (
            {node.id for node in nodes if isinstance(node, ast.Name)}
            | _imported(change.before)
            | _bound_in(change.before)
        )
    return _imported(change.after) - had


def _imported(module: ast.Module) -> set[str]:
    return {node.asname or node.name for node in own_nodes(module) if isinstance(node, ast.alias)}
