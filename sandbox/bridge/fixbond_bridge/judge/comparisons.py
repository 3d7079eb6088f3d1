"""Who decides an operator: the judge, from plain content, unless the reference needed the subject's word there."""

import operator
import types
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any

from ..wire import specials
from ..wire.containers import container_beneath
from ..wire.values import value_beneath
from .cross_checks import CrossChecks, answer_of
from .remote import Remote

if TYPE_CHECKING:
    from .members import Original

#: Methods of built-in types that are comparisons by another name: the test passes in what it expects.
PREDICATES = frozenset(
    {"startswith", "endswith", "count", "index", "rindex", "find", "rfind", "removeprefix", "removesuffix"}
    | {"issubset", "issuperset", "isdisjoint", "difference", "symmetric_difference", "intersection"}
)

_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.items()), types.MappingProxyType)
_MAX_SECOND_OPINIONS = 20


def _native(value: Any) -> type | None:
    beneath = value_beneath(type(value)) or container_beneath(type(value))
    return None if beneath is None else beneath.kind


class Comparisons:
    def __init__(self, remote: Remote) -> None:
        self._remote, self._ledger = remote, remote.ledger
        self._cross_checks = CrossChecks(remote)

    def operator(self, original: "Original", name: str) -> Callable[..., Any]:
        """Return a mirror's method for one of the original's operators."""
        remote, twin = self._remote, original.twin
        if original.inherits and name in specials.IN_PLACE:
            return lambda left, right: remote.invoke(original.mirror, name, left, right)
        if original.inherits:
            return lambda left, right: self._by_content(left, name, right)
        if original.disguise in _VIEWS:
            return lambda left, right: self._by_items(left, name, right)
        # The abstract collections' operators only iterate, so the judge's own copies of them serve.
        if twin in (Mapping, Set, Sequence) and name in vars(twin) and (twin, name) != (Mapping, "__contains__"):
            return vars(twin)[name]  # type: ignore[no-any-return]

        def overridden(left: Any, right: Any, *modulus: Any) -> Any:
            return self._decide(left, name, right, lambda: remote.invoke(original.mirror, name, left, right, *modulus))

        return overridden

    def predicate(self, proxy: Any, name: str) -> Any:
        native = _native(proxy)
        has_own = native is not None and hasattr(native, name)
        owner = next((cls for cls in type(proxy).__mro__ if name in type.__getattribute__(cls, "__dict__")), object)
        if has_own and owner.__module__ in ("builtins", "collections"):
            return getattr(self._remote.content(proxy), name)
        found = self._remote.ask("get", proxy, name)
        need = self._ledger.need_here(name) if callable(found) else None
        if need is None or self._ledger.permits(need):
            self._ledger.notes.delegated += need is not None
            return found
        remark = f"the reference did not need the subject's word for .{name}()"
        self._ledger.flag(remark, declined=has_own, doubted=not has_own)
        return getattr(self._remote.content(proxy), name) if has_own else found

    def _decide(self, left: Any, name: str, right: Any, ask_subject: Callable[[], Any]) -> Any:
        ledger = self._ledger
        need = ledger.need_here(specials.OPERATORS[name])
        if need is None:
            return self._by_content(left, name, right) if _native(left) else self._abstain(name)
        if ledger.recording and _native(left) and name not in specials.IN_PLACE:
            own = _attempt(lambda: self._by_content(left, name, right))
            theirs = _attempt(ask_subject)
            if type(own) is type(theirs) and not isinstance(own, Exception) and (own is theirs or own == theirs):
                return own
        if not ledger.permits(need):
            return self._without_subject(left, name, right, ask_subject)
        ledger.notes.delegated += 1
        return self._cross_checks.delegate(need, left, name, right, ask_subject)

    def _without_subject(self, left: Any, name: str, right: Any, ask_subject: Callable[[], Any]) -> Any:
        remark = f"{type(left).__name__} has its own {name}, where the reference did not need the subject's word"
        if _native(left):
            result = self._by_content(left, name, right)
        elif isinstance(left, Collection if name == "__contains__" else Mapping | Set | Sequence):
            result = self._by_items(left, name, right)
        else:
            result = self._abstain(name)
            self._ledger.flag(remark, doubted=True)
        if answer_of(name, result) == "equal":
            # This tells the subject nothing that it does not hold, and its word can only count against it.
            return ask_subject()
        opinions = self._ledger.notes.second_opinions
        if len(opinions) < _MAX_SECOND_OPINIONS and self._ledger.test:
            opinions.append(lambda: self._ask_again(left, name, right, result, remark))
        else:
            self._ledger.flag(remark, declined=True)
        return result

    def _ask_again(self, left: Any, name: str, right: Any, result: Any, remark: str) -> None:
        """Run once the test has failed, when showing the subject the expected value can win it nothing."""
        if name in specials.EQUALITY:
            agreeing = ["abstains", "false" if name == "__eq__" else "true"]
        else:
            own = answer_of(name, result)
            agreeing = [] if own == "other" else [own]
        if self._cross_checks.probe(left, name, right) not in agreeing:
            self._ledger.flag(remark, declined=True)

    def _by_content(self, left: Any, name: str, right: Any) -> Any:
        plain = self._remote.content(left)
        if self._remote.holds(right) and container_beneath(type(right)):
            right = self._remote.content(right)
        method = getattr(plain, name, None)
        return self._abstain(name) if method is None else method(right)

    def _by_items(self, left: Any, name: str, right: Any) -> Any:
        plain = self._remote.content(left)
        if name == "__contains__":
            return right in plain
        if type(plain) is list and type(right) is tuple:
            plain = tuple(plain)
        if name in specials.EQUALITY | specials.ORDERING:
            return getattr(operator, name)(plain, right)
        method = getattr({item: None for item in plain}.keys() if type(plain) is set else plain, name, None)
        return NotImplemented if method is None else method(right)

    @staticmethod
    def _abstain(name: str) -> Any:
        return False if name == "__contains__" else NotImplemented


def _attempt(action: Callable[[], Any]) -> Any:
    try:
        return action()
    except Exception as error:
        return error
