"""`eval(repr(value))` in a test would run the subject's text in the judge. Such text runs in the subject instead."""

import builtins
import re
import sys
import types
from collections.abc import Callable
from typing import Any

from .judge import Judge
from .stand_ins import stand_in

_WORD = re.compile(r"[^\W\d]\w*")


def guard_evaluation(judge: Judge) -> None:
    for mode in ("eval", "exec"):
        stand_in(builtins, mode, _guarded(judge, mode, getattr(builtins, mode)))


def _guarded(judge: Judge, mode: str, plain: Callable[..., Any]) -> Callable[..., Any]:
    def evaluate(source: Any, /, globals: Any = None, locals: Any = None, **options: Any) -> Any:
        caller = sys._getframe(1)
        own_scope = globals is None or globals is caller.f_globals
        if globals is None:
            globals, locals = caller.f_globals, caller.f_locals if locals is None else locals
        if not judge.tests.owns_frame(caller) or (
            _is_literal(source, caller.f_code) and not judge.peer.identities.was_given_back(source)
        ):
            return plain(source, globals, locals, **options)
        if not isinstance(source, str | bytes):
            raise judge.ledger.cannot_cross(f"it passes compiled code to {mode}")

        # From the test's own scope the text gets only what the subject has already, never a test's variables.
        scope = {**globals, **(locals or {})}
        words = set(_WORD.findall(source if isinstance(source, str) else source.decode(errors="replace")))
        names = tuple(
            (name, scope[name])
            for name in sorted(words & scope.keys() - {"__builtins__"})
            if not own_scope or _is_public(judge, scope[name])
        )
        result = judge.ask("evaluate", mode, source, names)
        if mode == "eval":
            return result
        target = globals if locals is None else locals
        target.update({k: v for k, v in result if not own_scope or (k not in scope and k not in vars(builtins))})
        return None

    return evaluate


def _is_public(judge: Judge, value: Any) -> bool:
    if judge.proxies.holds(value):
        return issubclass(type(value), type | types.ModuleType) or value.__class__ is types.FunctionType
    return judge.grants.names.of(value) is not None


def _is_literal(source: Any, code: types.CodeType) -> bool:
    """Go by identity, since the subject can send a string that equals any constant. One character has only one."""
    constants = [item for one in code.co_consts for item in (one if type(one) is tuple else (one,))]
    return type(source) is str and len(source) > 1 and any(source is constant for constant in constants)
