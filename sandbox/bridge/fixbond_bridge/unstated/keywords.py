"""The parameters that the reference introduces and a hidden file may pass by name."""

import ast
import re
from collections.abc import Iterator
from functools import partial

from .demands import Demands
from .names import STANDARD
from .renaming import calls_with, rename_keyword
from .sources import Change, Function, definitions, parameters
from .stated import Stated
from .suspect import Suspect

_CONSTRUCTORS = ("__init__", "__new__")


def new_keywords(changes: list[Change], demands: Demands, stated: Stated) -> Iterator[Suspect]:
    gained: dict[str, tuple[str, set[str]]] = {}
    for change in changes:
        before = {dotted: node for dotted, node in definitions(change.before) if isinstance(node, Function)}
        for dotted, function in definitions(change.after):
            if isinstance(function, Function):
                for name in _gained(dotted, function, before.get(dotted), demands, stated):
                    gained.setdefault(name, (change.path, set()))[1].add(dotted)
    for name, (path, owners) in sorted(gained.items()):
        old_calls = {ast.dump(call) for one in changes if one.before for call in calls_with(name, one.before)}
        yield Suspect("keyword", name, path, partial(rename_keyword, name, owners, old_calls))


def _gained(dotted: str, function: Function, old: Function | None, demands: Demands, stated: Stated) -> Iterator[str]:
    *outer, callee = dotted.split(".")
    if outer and callee in _CONSTRUCTORS:
        callee = outer[-1]
    elif outer and callee in STANDARD and callee != "__call__":
        return
    # What a test passes to something else may be handed on to a new function, but is not that function's invention.
    if old is None and callee not in demands.names:
        return
    for name in sorted({one.arg for one in (*function.args.args, *function.args.kwonlyargs)} & demands.keywords):
        if old is not None and _knows(old, name, stated):
            continue
        # A function that has moved, or the same method of another class, shows the keyword too.
        twin = function.name if old is None else callee
        if not (stated.report_names(name) or stated.repo_passes(name, callee) or stated.repo_declares(name, twin)):
            yield name


def _knows(function: Function, name: str, stated: Stated) -> bool:
    """Tell whether the base's function has the parameter, may hand it on, or documents it."""
    return (
        any(one.arg == name for one in parameters(function))
        or (function.args.kwarg is not None and (stated.repo_quotes(name) or stated.repo_declares(name, r"\w+")))
        or re.search(rf"[`*]{name}[`*]|\b{name} ?[=:(]", ast.get_docstring(function) or "") is not None
    )
