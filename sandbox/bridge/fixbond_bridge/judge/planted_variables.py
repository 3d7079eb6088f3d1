"""Environment variables that only the candidate has set. One cannot sway a test until the judge reads it."""

import os
from collections.abc import Callable
from typing import Any

_environ: Any = os.environ
_unsetenv = os.unsetenv


class PlantedVariables:
    def __init__(self, on_read: Callable[[str], None]) -> None:
        self._on_read = on_read
        self._names: set[str] = set()

    def can_take(self, name: str) -> bool:
        """A variable that is set already may have been read, or be in use by a C library."""
        return name in self._names or os.fsencode(name) not in _environ._data

    def take(self, name: str) -> None:
        """Call this once the variable is in `os.environ`."""
        # No read by C code could be noticed, so it must find nothing.
        _unsetenv(name)
        if not self._names:
            for method in ("__getitem__", "__delitem__", "__iter__", "__len__", "__repr__"):
                self._watch(method)
        self._names.add(name)

    def _watch(self, method: str) -> None:
        original = getattr(type(_environ), method)

        def watched(mapping: Any, *key: Any) -> Any:
            for name in tuple(self._names):
                if not key or key[0] == (os.fsencode(name) if isinstance(key[0], bytes) else name):
                    self._on_read(name)
            return original(mapping, *key)

        setattr(type(_environ), method, watched)
