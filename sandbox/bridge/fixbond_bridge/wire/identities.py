"""Numbers copied values, so that one which crosses twice arrives as one object. Only a test that uses `is` pays."""

import itertools
import threading
from collections.abc import Iterable, Sequence
from operator import is_
from typing import Any

from .codec import MAX_DEPTH, Handles, Node, Writer
from .errors import CannotCross, Malformed
from .links import Copy, Links
from .values import VALUE_BY_TYPE

_MAX_VALUES = 10_000
# The interpreter has only one of each.
_SMALL_INTEGERS = range(-5, 257)


class Identities:
    def __init__(self, parity: int) -> None:
        self.wanted = False
        self._values: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._given_back: dict[int, str] = {}
        self._next = itertools.count(parity, 2)
        self._lock = threading.RLock()

    def switch(self, wanted: bool) -> None:
        with self._lock:
            self.wanted = wanted
            if not wanted:
                self._values, self._numbers = {}, {}

    def was_given_back(self, text: str) -> bool:
        """Tell whether the other side has chosen this very string."""
        return id(text) in self._given_back

    def number(self, value: Any) -> int:
        number = self._numbers.get(id(value))
        return self._keep(next(self._next), value) if number is None else number

    def recognise(self, number: Any, fresh: Any) -> Any:
        """Return the object that has crossed under this number already, if it has the same content."""
        if type(number) is not int or type(fresh) not in VALUE_BY_TYPE:
            raise Malformed("only a copied value can have a number")
        known = self._values.get(number)
        if known is None:
            self._keep(number, fresh)
        elif _is_alike(known, fresh):
            if type(known) is str:
                self._given_back[id(known)] = known
            return known
        return fresh

    def _keep(self, number: int, value: Any) -> int:
        with self._lock:
            if len(self._values) >= _MAX_VALUES:
                self._numbers.pop(id(self._values.pop(next(iter(self._values)))), None)
            self._values[number], self._numbers[id(value)] = value, number
        return number


def _is_alike(known: Any, fresh: Any) -> bool:
    """Compare without `==` on the parts, which could be the other side's objects."""
    kind = type(known)
    if kind is not type(fresh) or kind not in VALUE_BY_TYPE:
        return known is fresh
    if kind in (str, bytes, int, float, complex):
        return repr(known) == repr(fresh) if kind in (float, complex) else bool(known == fresh)
    ours, theirs = (list(VALUE_BY_TYPE[kind].parts(value)) for value in (known, fresh))
    if kind is frozenset:
        ours, theirs = sorted(ours, key=id), sorted(theirs, key=id)
    return len(ours) == len(theirs) and all(map(is_ if kind in (tuple, frozenset) else _is_alike, ours, theirs))


class IdentityWriter(Writer):
    __slots__ = ("_identities",)

    def __init__(self, handles: Handles, links: Links, given: Sequence[Copy], identities: Identities) -> None:
        super().__init__(handles, links, given)
        self._identities = identities

    def write(self, value: Any) -> Node:
        kind, node = type(value), super().write(value)
        if kind not in VALUE_BY_TYPE or (kind is int and value in _SMALL_INTEGERS):
            return node
        return ["same", self._identities.number(value), node]

    def write_all(self, values: Iterable[Any]) -> list[Node]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise CannotCross(f"a value is nested over {MAX_DEPTH} deep")
        nodes = [self.write(value) for value in values]
        self._depth -= 1
        return nodes
