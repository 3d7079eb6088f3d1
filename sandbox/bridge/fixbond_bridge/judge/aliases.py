"""The subject knows test modules and functions under other names. In text for a test, the true ones are put back."""

import re
import types
from collections.abc import Callable
from typing import Any

from .ledger import Ledger

_MODULE = re.compile(r"\btests_\d+_\b")
_UNQUOTED_WORD = re.compile(r"""(?<![\w'"/])\w+(?![\w'"])""")
_ADDRESSED = re.compile(r"<(?:function \S+|tests_\d+_\.\S+ object) at 0x([0-9a-f]{1,16})>")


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

    def qualname(self, true_name: str) -> str:
        """The classes around a method may name a test too."""
        scope, _, name = true_name.rpartition(".")
        return f"{self.of(scope)}.{name}" if scope and "<" not in scope else name

    def conceal(self, text: Any, modules: frozenset[str]) -> Any:
        """Python names the scopes around an object in its `repr`, and in the error for a wrong call."""
        if type(text) is not str or not ("<" in text or "(" in text):
            return text
        scopes = self._ledger.test.partition("[")[0].split("::")[1:]
        concealed = _UNQUOTED_WORD.sub(
            lambda it: self.of(it[0]) if it[0] in scopes or it[0] in modules else it[0], text
        )
        return concealed if concealed != text and self._ledger.is_new("true names in a repr") else text

    def restore(self, text: Any) -> Any:
        """A test may pass the text back, so this is done only in a test where it was done for the reference."""
        if type(text) is not str or not ("tests_" in text or "<function " in text):
            return text
        restored = _MODULE.sub(lambda it: self._modules.get(it[0], it[0]), _ADDRESSED.sub(self._addressed, text))
        return text if restored == text or self._ledger.is_new("true names in text") else restored

    def _addressed(self, found: re.Match[str]) -> str:
        value = self._ask("stub_at", int(found[1], 16))
        if found[0].startswith("<function "):
            return repr(value) if type(value) is types.FunctionType else found[0]
        return found[0] if value is None else object.__repr__(value)
