"""Methods that are comparisons by another name: the test passes in what it expects."""

import sys
from typing import Any

from .remote import Remote, native_kind
from .second_opinions import SecondOpinions
from .test_code import TestCode

_OF_BUILT_IN_TYPES = frozenset(
    {"startswith", "endswith", "count", "index", "rindex", "find", "rfind", "removeprefix", "removesuffix"}
    | {"issubset", "issuperset", "isdisjoint", "difference", "symmetric_difference", "intersection"}
)


def is_predicate(name: str) -> bool:
    # A mock's assertions count, since the subject can put an object of its own in the mock's place.
    return name in _OF_BUILT_IN_TYPES or name.startswith("assert_")


def _remark(name: str) -> str:
    return f"the reference did not need the subject's word for .{name}()"


def predicate_of_object(remote: Remote, proxy: Any, name: str) -> Any:
    ledger, native = remote.ledger, native_kind(proxy)
    has_own = native is not None and hasattr(native, name)
    owner = next((cls for cls in type(proxy).__mro__ if name in type.__getattribute__(cls, "__dict__")), object)
    if has_own and owner.__module__ in ("builtins", "collections"):
        return getattr(remote.content(proxy), name)
    found = remote.ask("get", proxy, name)
    need = ledger.need_here(name) if callable(found) else None
    if need is None or ledger.permits(need):
        ledger.notes.delegated += need is not None
        return found
    if not has_own:
        ledger.flag(_remark(name), doubted=True)
        return found

    def alone(*args: Any, **kwargs: Any) -> Any:
        def own() -> Any:
            return getattr(remote.content(proxy), name)(*args, **kwargs)

        return SecondOpinions(remote).decide(name, own, lambda: found(*args, **kwargs), _remark(name))

    return alone


def member_of_namespace(remote: Remote, tests: TestCode, namespace: Any, name: str) -> Any:
    """Get a member of a class or a module, either of which the subject could return in place of a string."""
    remote.drains.interrupt()
    found = remote.lookups.get(namespace, name)
    if is_predicate(name) and callable(found) and tests.asks_from(sys._getframe(2)):
        need = remote.ledger.need_here(name)
        if need is not None and not remote.ledger.permits(need):
            remote.ledger.flag(_remark(name), doubted=True)
    return found
