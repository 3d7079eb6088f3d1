"""Notices when a test replaces part of a library, so that the code under test meets the replacement too."""

import logging
import sys
import types
from collections.abc import Callable
from typing import Any

from ..wire.peer import Notice
from .event_loops import is_event_loop
from .test_code import TestCode, is_runner_module

_PATCHERS = ("unittest.mock", "mock.mock", "_pytest.monkeypatch")
# These cross in other ways, or belong to one process.
_OWN_TO_SYS = frozenset({"stdout", "stderr", "argv", "path", "modules", "meta_path", "path_hooks"})
_ABSENT = object()


class Patches:
    def __init__(self, tests: TestCode, is_proxy: Callable[[Any], bool], notify: Callable[[Notice], None]) -> None:
        self._tests, self._is_proxy, self._notify = tests, is_proxy, notify
        self._originals: dict[tuple[int, str], Any] = {}
        self._module_count = 0
        note = self._note

        # New modules are made with the class of `sys`, so they are watched from the start.
        class module(types.ModuleType):
            def __setattr__(self, name: str, value: Any) -> None:
                # pytest's capture sets the streams many times in each test.
                if self is not sys or name not in _OWN_TO_SYS:
                    note(sys._getframe(1), self, name, value)
                super().__setattr__(name, value)

            def __delattr__(self, name: str) -> None:
                note(sys._getframe(1), self, name, _ABSENT)
                super().__delattr__(name)

        module.__module__, module.__qualname__ = "builtins", "module"
        self._watched = module
        self.watch_new_modules()

    def watch_new_modules(self) -> None:
        if len(sys.modules) == self._module_count:
            return
        self._module_count = len(sys.modules)
        for name, module in list(sys.modules.items()):
            if type(module) is types.ModuleType:
                module.__class__ = self._watched
            # A class cannot be watched, so the patching tools are given a `setattr` that reports.
            if name in _PATCHERS:
                vars(module).update(setattr=self._set, delattr=self._delete)

    def _set(self, target: Any, name: str, value: Any) -> None:
        self._change(target, name, value, lambda: setattr(target, name, value))

    def _delete(self, target: Any, name: str) -> None:
        self._change(target, name, _ABSENT, lambda: delattr(target, name))

    def _change(self, target: Any, name: str, value: Any, apply: Callable[[], None]) -> None:
        has_twin = issubclass(type(target), type | types.ModuleType | logging.Logger) or is_event_loop(type(target))
        if self._is_proxy(target) or not has_twin:
            return apply()
        before = vars(target).get(name, _ABSENT)
        apply()
        self._forward(target, name, before, value)

    def _note(self, caller: types.FrameType, module: Any, name: str, value: Any) -> None:
        if self._tests.owns_frame(caller) or caller.f_globals.get("__name__") in _PATCHERS:
            self._forward(module, name, vars(module).get(name, _ABSENT), value)

    def _forward(self, target: Any, name: str, before: Any, value: Any) -> None:
        # The subject has its own of each class, logger and event loop.
        is_member = not isinstance(target, types.ModuleType)
        home = str(target.__module__ if is_member else vars(target).get("__name__"))
        if self._tests.owns_module(home) or is_runner_module(home) or home in _PATCHERS:
            return
        if (target is sys and name in _OWN_TO_SYS) or not (is_member or sys.modules[home] is target):
            return
        key = (id(target), name)
        if self._originals.setdefault(key, before) is value:
            del self._originals[key]
            self._notify(("unpatch", target, name))
        else:
            self._notify(("remove", target, name) if value is _ABSENT else ("patch", target, name, value))
