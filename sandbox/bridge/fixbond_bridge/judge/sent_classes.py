"""Builds a test's class again in the subject, where its instances then live. Its methods are callbacks."""

import types
from typing import Any

from .remote import Remote
from .test_code import TestCode

# These describe the judge's class, or would name a hidden test.
_NOT_SENT = frozenset(
    {"__classcell__", "__classdictcell__", "__dict__", "__weakref__", "__qualname__", "__module__", "__orig_bases__"}
    | {"__firstlineno__", "__static_attributes__", "__annotate_func__", "__abstractmethods__", "_abc_impl"}
)


def is_named(name: str, qualname: str) -> bool:
    """Tell whether pickle could find a class by its qualified name."""
    return "<" not in qualname and qualname.rpartition(".")[2] == name


class SentClasses:
    def __init__(self, remote: Remote, tests: TestCode) -> None:
        self._remote, self._tests = remote, tests
        self._mixins: dict[type, Any] = {}
        self._lent: list[type] = []

    def send(self, name: str, bases: tuple[type, ...], namespace: dict[str, Any], keywords: dict[str, Any]) -> int:
        """Return the subject's number for the class."""
        members, is_global = self._sendable(namespace), is_named(name, namespace.get("__qualname__", "<"))
        number = self._remote.ask(
            "subclass", name, (*map(self._base, bases),), members, (*keywords.items(),), is_global
        )
        if type(number) is not int:
            raise self._remote.ledger.cannot_cross("the subject did not build a test's class")
        return number

    def end_test(self) -> None:
        """A mixin's methods were lent for one test, so the next must send it anew."""
        for base in self._lent:
            self._mixins.pop(base, None)
        self._lent.clear()

    def is_mixin(self, base: type) -> bool:
        return not self._remote.holds(base) and self._tests.owns_module(base.__module__)

    def _base(self, base: type) -> Any:
        if not self.is_mixin(base):
            return base
        if base not in self._mixins:
            definition = (base.__name__, (*map(self._base, base.__bases__),), dict(self._sendable(vars(base))))
            self._mixins[base] = self._remote.ask("call_named", "builtins", "type", None, *definition)
            if self._remote.ledger.test:
                self._lent.append(base)
        return self._mixins[base]

    def _sendable(self, namespace: Any) -> tuple[tuple[str, Any], ...]:
        kept = (
            (k, v) for k, v in namespace.items() if k not in _NOT_SENT and type(v) is not types.MemberDescriptorType
        )
        return (("__module__", self._remote.aliases.of(namespace.get("__module__"))), *kept)
