"""`eval(repr(value))` in a test would run the subject's text in the judge. Such text runs in the subject instead."""

import __future__

import builtins
import re
import sys
import types
from collections.abc import Callable
from typing import Any, NamedTuple

from .judge import Judge
from .stand_ins import stand_in

_WORD = re.compile(r"[^\W\d]\w*")
_FUTURE_FLAGS = __future__.annotations.compiler_flag


class _Compiled(NamedTuple):
    #: Held so that its `id` is never another's.
    code: types.CodeType
    source: Any
    mode: str
    is_literal: bool


def guard_evaluation(judge: Judge) -> None:
    compiled: dict[int, _Compiled] = {}
    stand_in(builtins, "compile", _remembering(judge, compiled, builtins.compile))
    for mode in ("eval", "exec"):
        stand_in(builtins, mode, _guarded(judge, compiled, mode, getattr(builtins, mode)))


def _remembering(judge: Judge, compiled: dict[int, _Compiled], plain: Callable[..., Any]) -> Callable[..., Any]:
    """Code that a test compiles runs where its text would."""

    def compile_text(
        source: Any, filename: Any, mode: Any, flags: int = 0, dont_inherit: bool = False, *args: Any, **options: Any
    ) -> Any:
        caller = sys._getframe(1)
        inherited = 0 if dont_inherit else caller.f_code.co_flags & _FUTURE_FLAGS
        code = plain(source, filename, mode, flags | inherited, True, *args, **options)
        if judge.tests.owns_frame(caller) and type(code) is types.CodeType:
            is_literal = _is_literal(judge, source, caller.f_code)
            # The subject is sent the text alone, and would compile it with no options.
            if is_literal or (mode != "single" and not (flags or args or options)):
                compiled[id(code)] = _Compiled(code, source, mode, is_literal)
        return code

    return compile_text


def _guarded(
    judge: Judge, compiled: dict[int, _Compiled], called: str, plain: Callable[..., Any]
) -> Callable[..., Any]:
    def evaluate(source: Any, /, globals: Any = None, locals: Any = None, **options: Any) -> Any:
        caller = sys._getframe(1)
        own_scope = globals is None or globals is caller.f_globals
        if globals is None:
            globals, locals = caller.f_globals, caller.f_locals if locals is None else locals
        known = compiled.get(id(source))
        if not judge.tests.owns_frame(caller) or (
            known.is_literal if known else _is_literal(judge, source, caller.f_code)
        ):
            return plain(source, globals, locals, **options)
        source, mode = (known.source, known.mode) if known else (source, called)
        if not isinstance(source, str | bytes):
            raise judge.ledger.cannot_cross(f"it passes {called} code that it did not compile from plain text")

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
            return result if called == "eval" else None
        target = globals if locals is None else locals
        target.update({k: v for k, v in result if not own_scope or (k not in scope and k not in vars(builtins))})
        return None

    return evaluate


def _is_public(judge: Judge, value: Any) -> bool:
    if judge.proxies.holds(value):
        return issubclass(type(value), type | types.ModuleType) or value.__class__ is types.FunctionType
    return judge.grants.names.of(value) is not None


def _is_literal(judge: Judge, source: Any, code: types.CodeType) -> bool:
    """Go by identity, since the subject can send a string that equals any constant. One character has only one."""
    constants = [item for one in code.co_consts for item in (one if type(one) is tuple else (one,))]
    is_constant = type(source) is str and len(source) > 1 and any(source is constant for constant in constants)
    return is_constant and not judge.peer.identities.was_given_back(source)
