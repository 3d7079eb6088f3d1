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
_MAX_SECOND_OPINIONS = 100_000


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
        if not has_own:
            self._ledger.flag(remark, doubted=True)
            return found

        def alone(*args: Any, **kwargs: Any) -> Any:
            def own() -> Any:
                return getattr(self._remote.content(proxy), name)(*args, **kwargs)

            self._ask_later(name, own, lambda: found(*args, **kwargs), remark)
            return own()

        return alone

    def _decide(self, left: Any, name: str, right: Any, ask_subject: Callable[[], Any]) -> Any:
        ledger = self._ledger
        need = ledger.need_here(specials.OPERATORS[name])
        if need is None:
            return self._by_content(left, name, right) if _native(left) else self._abstain(name)
        if ledger.recording and _native(left) and name not in specials.IN_PLACE:
            own = _attempt(lambda: self._by_content(left, name, right))
            theirs = _attempt(ask_subject)
            if type(own) is type(theirs) and not isinstance(own, Exception) and self._agree(name, own, theirs):
                return own
        if not ledger.permits(need):
            return self._without_subject(left, name, right, ask_subject)
        ledger.notes.delegated += 1
        return self._cross_checks.delegate(need, left, name, right, ask_subject)

    def _without_subject(self, left: Any, name: str, right: Any, ask_subject: Callable[[], Any]) -> Any:
        remark = f"{type(left).__name__} has its own {name}, where the reference did not need the subject's word"
        if _native(left):
            decide = self._by_content
        elif isinstance(left, Collection if name == "__contains__" else Mapping | Set | Sequence):
            decide = self._by_items
        else:
            self._ledger.flag(remark, doubted=True)
            self._ask_later(name, lambda: self._abstain(name), ask_subject, remark)
            return self._abstain(name)
        if name in specials.IN_PLACE:
            self._ledger.flag(remark, declined=True, doubted=True)
        else:
            self._ask_later(name, lambda: decide(left, name, right), ask_subject, remark)
        return decide(left, name, right)

    def _ask_later(self, name: str, own: Callable[[], Any], ask_subject: Callable[[], Any], remark: str) -> None:
        """Deciding alone could fail an honest operator, or hide a wrong one. So the subject is asked after all.

        That waits until the test's outcome is settled, when seeing the operand can no longer help the subject. Both
        answers are worked out afresh, since the objects may have changed by then.
        """

        def compare() -> None:
            if not self._agree(name, _attempt(own), _attempt(ask_subject)):
                self._ledger.flag(remark, declined=True, doubted=True)

        if len(self._ledger.second_opinions) < _MAX_SECOND_OPINIONS:
            self._ledger.second_opinions.append(compare)
        else:
            self._ledger.flag(remark, declined=True, doubted=True)

    def _agree(self, name: str, own: Any, theirs: Any) -> bool:
        if isinstance(own, Exception) or isinstance(theirs, Exception):
            return type(own) is type(theirs)
        if name in specials.EQUALITY:
            answers = {answer_of(name, own), answer_of(name, theirs)}
            return answers == {"equal"} or answers <= {"unequal", "abstains"}
        if self._remote.holds(theirs):
            return _native(theirs) is type(own) and bool(own == self._remote.content(theirs))
        return own is theirs or (type(own) is type(theirs) and bool(own == theirs))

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
