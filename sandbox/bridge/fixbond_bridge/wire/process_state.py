"""Notices changes to this process's environment and working folder."""

import os
from typing import Any

from .peer import Notice

# Bound now, because tests patch standard modules.
_environ: Any = os.environ
_getcwd, _chdir = os.getcwd, os.chdir


class ProcessState:
    def __init__(self, withheld: tuple[bytes, ...] = ()) -> None:
        """No notice tells of a variable whose name starts with one of `withheld`."""
        self._withheld = withheld
        # Comparing the bytes behind os.environ is far cheaper than comparing the mapping.
        self._variables: dict[bytes, bytes] = dict(_environ._data)
        self._folder = _getcwd()

    def changes(self) -> list[Notice]:
        notices: list[Notice] = []
        before, now = self._variables, _environ._data
        if now != before:
            self._variables = dict(now)
            changed = {name for name, _ in self._variables.items() ^ before.items()}
            names = [os.fsdecode(name) for name in sorted(changed) if not name.startswith(self._withheld)]
            notices += [("environment", name, _environ.get(name)) for name in names]
        try:
            folder = _getcwd()
        except FileNotFoundError:
            return notices
        if folder != self._folder:
            self._folder = folder
            notices.append(("folder", folder))
        return notices

    def set_variable(self, name: str, value: str | None) -> None:
        if value is None:
            _environ.pop(name, None)
            self._variables.pop(os.fsencode(name), None)
        else:
            _environ[name] = value
            self._variables[os.fsencode(name)] = os.fsencode(value)

    def enter(self, folder: str) -> None:
        _chdir(folder)
        self._folder = _getcwd()
