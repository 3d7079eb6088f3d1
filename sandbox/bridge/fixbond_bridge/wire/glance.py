"""Looks at all linked containers at once, in loops that run in C. Most messages find that none has changed."""

from itertools import chain, compress
from operator import is_
from sys import getrefcount
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .links import Copy

# The link's reference, the glance's, and getrefcount's argument.
_UNHELD = 3
_flatten = chain.from_iterable


class Glance:
    def __init__(self, copies: "list[Copy]") -> None:
        self._containers = [copy.container for copy in copies]
        self._lengths = [*map(len, self._containers)]
        self._is_simple = [copy.kind.kind in (list, dict, set) for copy in copies]
        self._is_dict = [copy.kind.kind is dict for copy in copies]
        self._others = [copy for copy, is_simple in zip(copies, self._is_simple, strict=True) if not is_simple]
        self._items = [*self._all_items()]

    def finds_no_news(self) -> bool:
        """Tell whether each container is still in use, and holds what it did."""
        return (
            [*map(len, self._containers)] == self._lengths
            and min(map(getrefcount, self._containers)) > _UNHELD
            and all(map(is_, self._all_items(), self._items))
            and not (self._others and any(copy.changed() for copy in self._others))
        )

    def _all_items(self) -> "Iterator[Any]":
        values = map(dict.values, compress(self._containers, self._is_dict))
        return _flatten(chain(compress(self._containers, self._is_simple), values))
