"""Watches which changed lines a script reaches, and with which arguments."""

import contextlib
import inspect
import sys
from collections.abc import Callable, Iterator, Sized
from types import CodeType, FrameType
from typing import Any

from ...places import REPO
from ..changes import Change
from ..source import first_line
from .descriptions import literal, own_text
from .origins import REPORT, name_of

Tracer = Callable[[FrameType, str, Any], Any]

_MOST_CALLS = 200
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Calls:
    def __init__(self, changes: dict[str, Change], test_files: list[str]) -> None:
        self._test_files = {f"{REPO}/{path}" for path in test_files}
        self._changed = {
            (f"{REPO}/{path}", first_line(node), node.name): name
            for path, change in changes.items()
            for name in change.functions()
            for node in [change.fixed.functions[name]]
        }
        self.names = {name for _, _, name in self._changed}
        self.is_watching = False
        self.reached: dict[str, set[int]] = {}
        #: Of the latest run. `before` counts the sights until then. A call straight from the script has a `result`.
        self.made: list[dict[str, Any]] = []
        self.entered = False
        self._sights: Sized = ()
        self._begun: set[FrameType] = set()

    def is_under_test(self, code: CodeType) -> bool:
        return code.co_filename.startswith(f"{REPO}/") and code.co_filename not in self._test_files

    def tracer(self, sights: Sized) -> Tracer | None:
        self.made, self.entered, self._sights, self._begun = [], False, sights, set()
        return self._on_call if self.is_watching else None

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            yield
        finally:
            sys.settrace(tracer)

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Tracer | None:
        code = frame.f_code
        if not self.is_under_test(code):
            return None
        path = code.co_filename.removeprefix(f"{REPO}/")
        changed = self._changed.get((code.co_filename, code.co_firstlineno, code.co_name))
        is_direct = frame.f_back is not None and self._is_script(frame.f_back.f_code) and not code.co_flags & _RESUMABLE
        if not changed and not is_direct:
            return None
        self.entered |= changed is not None
        condition, is_exact = "", False
        # A generator is called again each time that it goes on.
        if len(self.made) < _MOST_CALLS and frame not in self._begun:
            self._begun.add(frame)
            condition, is_exact = _condition(frame)
            if changed:
                self._note(path, changed, condition, None)
        lines = self.reached.setdefault(path, set()) if changed else set()
        last_event = ""

        def on_event(frame: FrameType, event: str, argument: object) -> Tracer:
            nonlocal last_event
            if event == "line":
                lines.add(frame.f_lineno)
            elif event == "return" and is_direct and is_exact and condition and last_event != "exception":
                name, result = name_of(code), literal(argument)
                if name and result:
                    self._note(path, name, condition, result)
            last_event = event
            return on_event

        return on_event

    def _is_script(self, code: CodeType) -> bool:
        return code.co_filename in self._test_files or code.co_filename == REPORT

    def _note(self, path: str, function: str, condition: str, result: str | None) -> None:
        call = {"path": path, "function": function, "condition": condition, "result": result}
        self.made.append({**call, "before": len(self._sights)})


def _condition(frame: FrameType) -> tuple[str, bool]:
    """Return a test that this call's arguments meet, and whether no others do."""
    arguments = inspect.getargvalues(frame)
    names = [name for name in (*arguments.args, arguments.varargs, arguments.keywords) if name in arguments.locals]
    plain, printed = [], []
    for name in names:
        value = arguments.locals[str(name)]
        if text := literal(value):
            plain.append(f"{name} {'is' if value is None else '=='} {text}")
        elif not (name == "self" and frame.f_code.co_name in ("__init__", "__str__", "__repr__")):
            printed += [f"str({name}) == {text!a}"] if (text := own_text(value)) else []
    return " and ".join([*plain, *printed]), len(plain) == len(names)
