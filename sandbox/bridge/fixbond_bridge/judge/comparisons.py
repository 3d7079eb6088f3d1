"""Who decides an operator: the judge, from plain content, unless the reference needed the subject's word there."""

import operator
import types
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any

from ..wire import specials
from ..wire.containers import container_beneath
from .cross_checks import CrossChecks
from .remote import Remote, native_kind
from .second_opinions import SecondOpinions, attempt

if TYPE_CHECKING:
    from .members import Original

_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.items()), types.MappingProxyType)


class _Distinct(Set[Any]):
    """What a set yields, counted by the judge: its own length could make an empty one equal any other."""

    def __init__(self, items: list[Any]) -> None:
        try:
            self._items: Collection[Any] = set(items)
        except TypeError:
            self._items = [item for place, item in enumerate(items) if item not in items[:place]]

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


class Comparisons:
    def __init__(self, remote: Remote) -> None:
        self._remote, self._ledger = remote, remote.ledger
        self._cross_checks = CrossChecks(remote)
        self._opinions = SecondOpinions(remote)

    def operator(self, original: "Original", name: str) -> Callable[..., Any]:
        """Return a mirror's method for one of the original's operators."""
        remote, twin = self._remote, original.twin
        if original.inherits and name in specials.IN_PLACE:
            return lambda left, right: remote.invoke(original.mirror, name, left, right)
        if original.inherits:
            return self.built_in(name, lambda left, right: self._by_content(left, name, right))
        if original.disguise in _VIEWS:
            return lambda left, right: self._by_items(left, name, right)
        if twin is Set and name in ("__eq__", "__le__", "__lt__"):
            return lambda left, right: vars(Set)[name](_Distinct(list(left)), right)
        if twin is Mapping and name == "__eq__":
            return lambda left, right: self._equal_mappings(left, right)
        # The abstract collections' operators only iterate, so the judge's own copies of them serve.
        if twin in (Mapping, Set, Sequence) and name in vars(twin) and (twin, name) != (Mapping, "__contains__"):
            return vars(twin)[name]  # type: ignore[no-any-return]

        def overridden(left: Any, right: Any, *modulus: Any) -> Any:
            return self._decide(left, name, right, lambda: remote.invoke(original.mirror, name, left, right, *modulus))

        return overridden

    def built_in(self, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        """Return a built-in type's operator for a mirror. It sees only content, which may not be all of the state."""
        if name not in specials.EQUALITY:
            return method

        def compare(left: Any, right: Any) -> Any:
            result = method(left, right)
            self._cross_checks.check_own_answer(left, name, right, result)
            return result

        return compare

    def _decide(self, left: Any, name: str, right: Any, ask_subject: Callable[[], Any]) -> Any:
        ledger = self._ledger
        need = ledger.need_here(specials.OPERATORS[name])
        if need is None:
            return self._by_content(left, name, right) if native_kind(left) else self._abstain(name)
        overridden = f"{need} overridden"
        if ledger.recording and native_kind(left) and name not in specials.IN_PLACE:
            own = attempt(lambda: self._by_content(left, name, right))
            theirs = attempt(ask_subject)
            if type(own) is type(theirs) and not isinstance(own, Exception) and self._opinions.agree(name, own, theirs):
                ledger.permits(overridden)
                return own
        if not ledger.permits(need):
            return self._without_subject(left, name, right, ask_subject, at_once=ledger.permits(overridden))
        ledger.notes.delegated += 1
        return self._cross_checks.delegate(need, left, name, right, ask_subject)

    def _without_subject(
        self, left: Any, name: str, right: Any, ask_subject: Callable[[], Any], *, at_once: bool
    ) -> Any:
        def own() -> Any:
            if native_kind(left):
                return self._by_content(left, name, right)
            if isinstance(left, Collection if name == "__contains__" else Mapping | Set | Sequence):
                return self._by_items(left, name, right)
            return name == "__eq__" if left is right and name in specials.EQUALITY else self._abstain(name)

        remark = f"{type(left).__name__} has its own {name}, where the reference did not need the subject's word"
        if name in specials.IN_PLACE:
            self._ledger.flag(remark, declined=True, doubted=True)
            return own()
        shows_nothing = right is None or self._remote.holds(right)
        return self._opinions.decide(name, own, ask_subject, remark, at_once=at_once or shows_nothing)

    def _by_content(self, left: Any, name: str, right: Any) -> Any:
        plain = self._remote.content(left)
        if self._remote.holds(right) and container_beneath(type(right)):
            right = self._remote.content(right)
        method = getattr(plain, name, None)
        return self._abstain(name) if method is None else method(right)

    def _equal_mappings(self, left: Any, right: Any) -> Any:
        """As `Mapping.__eq__`, in one message for each operand."""
        if not isinstance(right, Mapping):
            return NotImplemented
        own, other = (self._remote.content(it) if self._remote.holds(it) else it for it in (left, right))
        return dict(own.items()) == dict(other.items())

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
