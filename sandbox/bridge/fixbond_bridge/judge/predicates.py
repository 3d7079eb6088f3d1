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
#: By these, numpy lets an operand answer for `allclose` or `equal`.
ARRAY_HOOKS = frozenset({"__array_function__", "__array_ufunc__", "__array_wrap__", "__array_prepare__"})


def is_predicate(name: str) -> bool:
    # A mock's assertions count, since the subject can put an object of its own in the mock's place.
    return name in _OF_BUILT_IN_TYPES or name.startswith("assert_")


def require_array_hook(remote: Remote, cls: type, name: str) -> None:
    """Raise AttributeError, so that numpy works on the content here, unless the reference had the hook at this line."""
    has_own = any(name in type.__getattribute__(base, "__dict__").get("__array_hooks__", ()) for base in cls.__mro__)
    need = remote.ledger.need_here("numpy") if has_own else None
    if need and remote.ledger.permits(need):
        remote.ledger.notes.delegated += 1
        return
    if need:
        remote.ledger.flag(_remark(name), declined=True, doubted=True)
    raise AttributeError(name)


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
    if name in ARRAY_HOOKS:
        require_array_hook(remote, namespace if isinstance(namespace, type) else object, name)
    remote.drains.interrupt()
    found = remote.lookups.get(namespace, name)
    if is_predicate(name) and callable(found) and tests.asks_from(sys._getframe(2)):
        need = remote.ledger.need_here(name)
        if need is not None and not remote.ledger.permits(need):
            remote.ledger.flag(_remark(name), doubted=True)
    return found
