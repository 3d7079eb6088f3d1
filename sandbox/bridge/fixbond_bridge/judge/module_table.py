"""Notices what a test does to `sys.modules`, so that the code under test meets the same when it imports."""

import functools
import linecache
import sys
import types
from collections.abc import Callable
from typing import Any

from ..wire.peer import Notice
from .module_proxy import own_names
from .test_code import TestCode, is_runner_module

_ABSENT = object()
_MODULES = sys.modules


@functools.cache
def _mentions_table(path: str) -> bool:
    return any("sys.modules" in line for line in linecache.getlines(path))


class ModuleTable:
    def __init__(self, tests: TestCode, is_proxy: Callable[[Any], bool]) -> None:
        self._tests, self._is_proxy = tests, is_proxy
        self._conftests = [path for path in tests.files if path.endswith("/conftest.py")]
        #: The table as it was last seen. None while it is not watched, since each message pays for a comparison.
        self.seen: dict[str, Any] | None = None
        self._originals: dict[str, Any] = {}

    def watch_for(self, path: str) -> None:
        """Watch while a test of this file runs, if the file or a conftest.py names the table."""
        if not (self._originals or any(map(_mentions_table, (path, *self._conftests)))):
            self.seen = None
        elif self.seen is None:
            self.seen = dict(_MODULES)

    def take_notices(self) -> list[Notice]:
        before = self.seen
        if before is None or before == _MODULES:
            return []
        now = self.seen = dict(_MODULES)
        pairs = ((name, before.get(name, _ABSENT), now.get(name, _ABSENT)) for name in {**before, **now})
        return [notice for name, old, new in pairs if old is not new and (notice := self._notice(name, old, new))]

    def _notice(self, name: str, old: Any, new: Any) -> Notice | None:
        if type(name) is not str or is_runner_module(name) or self._is_test(old) or self._is_test(new):
            return None
        if name in self._originals and self._originals[name] is new:
            del self._originals[name]
            return ("restore_module", name)
        spec = self._own(new).get("__spec__")
        was_imported = getattr(spec, "name", None) == name or self._is_proxy(new) or "__builtins__" in self._own(new)
        if old is _ABSENT and was_imported:
            return None
        self._originals.setdefault(name, old)
        if new is _ABSENT:
            return ("replace_module", name)
        if self._own(new) and spec is None and not was_imported:
            # The test has made it by hand, and no code has run in it.
            return ("make_module", name, *self._own(new).items())
        return ("replace_module", name, new)

    def _is_test(self, module: Any) -> bool:
        return self._own(module).get("__file__") in self._tests.files

    @staticmethod
    def _own(module: Any) -> dict[str, Any]:
        return own_names(module) if issubclass(type(module), types.ModuleType) else {}
