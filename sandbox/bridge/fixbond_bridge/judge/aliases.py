"""The subject knows test modules and functions under other names. In text for a test, the true ones are put back."""

import re
import types
from collections.abc import Callable
from typing import Any

from .ledger import Ledger

_MODULE = re.compile(r"\btests_\d+_\b")
_FUNCTION = re.compile(r"<function \S+ at 0x([0-9a-f]{1,16})>")


class Aliases:
    def __init__(self, ask: Callable[..., Any], ledger: Ledger) -> None:
        self._ask, self._ledger = ask, ledger
        self._aliases: dict[str, str] = {}
        self._modules: dict[str, str] = {}

    def of(self, module: Any) -> str:
        name = module if type(module) is str else "?"
        alias = self._aliases.setdefault(name, f"tests_{len(self._aliases)}_")
        self._modules[alias] = name
        return alias

    def restore(self, text: Any) -> Any:
        """A test may pass the text back, so this is done only in a test where it was done for the reference."""
        if type(text) is not str or not ("tests_" in text or "<function " in text):
            return text
        restored = _FUNCTION.sub(self._function, _MODULE.sub(lambda it: self._modules.get(it[0], it[0]), text))
        return text if restored == text or self._ledger.is_new("true names in text") else restored

    def _function(self, found: re.Match[str]) -> str:
        function = self._ask("function_at", int(found[1], 16))
        return repr(function) if type(function) is types.FunctionType else found[0]
