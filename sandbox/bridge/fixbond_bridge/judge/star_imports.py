"""`from package import *` lets the subject choose names in a test module, such as `sorted` or `pytest`."""

import builtins
import types
from typing import Any

from .judge import Judge
from .test_code import steers_runner


def names_for_star(judge: Judge, module: Any, caller: types.FrameType) -> types.ModuleType:
    """Return a module with the names that may be imported. One that hides another needs the reference's precedent."""
    offered = getattr(module, "__all__", None)
    names = [name for name in dir(module) if not name.startswith("_")] if offered is None else list(offered)
    chosen = types.ModuleType(module.__name__)
    accepted = []
    for name in names:
        if type(name) is not str or steers_runner(name):
            continue
        value = getattr(module, name)
        existing = caller.f_globals.get(name, vars(builtins).get(name, value))
        # The subject's `os` is no better than the one that the test imported.
        if existing is not value and isinstance(existing, types.ModuleType) and not judge.proxies.holds(existing):
            continue
        if existing is value or judge.ledger.permits(f"\n\nimport * hides {name}"):
            vars(chosen)[name] = value
            accepted.append(name)
        elif name in _names_in(caller.f_code):
            judge.ledger.flag(f"`import *` would hide {name}, which the tests use", declined=True, doubted=True)
    vars(chosen)["__all__"] = accepted
    return chosen


def _names_in(code: types.CodeType) -> set[str]:
    inner = (_names_in(constant) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return set(code.co_names).union(*inner)
