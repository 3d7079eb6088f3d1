"""Libraries such as mock and dataclasses write source from names, and run it. The subject could supply such a name."""

import hashlib
import sys
import types

from .ledger import Ledger
from .test_code import TestCode


def _spelling(code: types.CodeType) -> str:
    constants = [_spelling(one) if isinstance(one, types.CodeType) else ascii(one) for one in code.co_consts]
    return repr((code.co_code, code.co_names, code.co_varnames, constants))


def _digest(code: types.CodeType) -> str:
    return hashlib.sha256(_spelling(code).encode()).hexdigest()[:32]


def check_generated(tests: TestCode, ledger: Ledger, code: types.CodeType) -> None:
    """Refuse code that comes from no file, unless the same code ran with the reference."""
    if not code.co_filename.startswith("<") or code.co_filename.startswith("<frozen "):
        return
    if code.co_filename.startswith("<doctest "):
        # It can come from a docstring of the subject's.
        if ledger.is_new_to_run(f"doctest {_digest(code)}"):
            raise ledger.cannot_cross("it would run a doctest that did not run with the reference")
        return
    frame: types.FrameType | None = sys._getframe(1)
    while frame is not None and not tests.owns_frame(frame):
        # What a library generates while it is being imported has nothing from the subject in it.
        if frame.f_code.co_name == "<module>" and frame.f_code.co_filename == frame.f_globals.get("__file__"):
            return
        frame = frame.f_back
    if frame is not None and ledger.is_new_to_run(f"generated code {_digest(code)}"):
        raise ledger.cannot_cross("a library would run generated code that it did not run with the reference")
