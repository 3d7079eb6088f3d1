"""Tries a comparison in a forked copy of the subject, so that no test sees its side effects."""

import contextlib
import os
import signal
import warnings
from typing import Any

from .visible_state import fields_of

_SECONDS = 2
_ANSWERS = {10: "true", 11: "false", 12: "abstains", 13: "raises", 14: "other"}
_STATUS = {answer: status for status, answer in _ANSWERS.items()}
# Bound now, because tests patch standard modules.
_fork, _waitpid, _exit = os.fork, os.waitpid, os._exit


def _scramble(value: Any) -> None:
    for name, field in fields_of(value).items():
        changed = field + 7919 if type(field) in (int, float) else f"{field}?" if type(field) is str else object()
        with contextlib.suppress(AttributeError, TypeError):
            object.__setattr__(value, name, changed)


def _answer(left: Any, name: str, right: Any, scramble: bool) -> str:
    try:
        if scramble:
            _scramble(right)
        result = getattr(type(left), name)(left, right)
    except BaseException:
        return "raises"
    if result is NotImplemented:
        return "abstains"
    return "true" if result is True else "false" if result is False else "other"


def probe(left: Any, name: str, right: Any, scramble: bool) -> str:
    """Say what `left.name(right)` gives. With `scramble`, each field of `right` is changed first."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            child = _fork()
    except OSError:
        return "unknown"
    if child == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(_SECONDS)
            _exit(_STATUS[_answer(left, name, right, scramble)])
        finally:
            _exit(1)
    return _ANSWERS.get(os.waitstatus_to_exitcode(_waitpid(child, 0)[1]), "unknown")
