"""Adapts a library once something has imported it, so that no run pays for loading one that it does not use."""

import sys
from collections.abc import Callable
from typing import Any

Action = Callable[[Any], None]


class OnImport:
    def __init__(self, is_proxy: Callable[[Any], bool]) -> None:
        self.waiting: dict[str, list[Action]] = {}
        self._is_proxy = is_proxy

    def add(self, name: str, action: Action) -> None:
        self.waiting.setdefault(name, []).append(action)
        self.imported(name)

    def imported(self, name: str) -> None:
        module = sys.modules.get(name)
        if module is None or self._is_proxy(module) or getattr(module.__spec__, "_initializing", False):
            return
        for action in self.waiting.pop(name, ()):
            action(module)
