"""Lets `list(iterator)` take its items in batches, while every other use of an iterator stays lazy.

An eager consumer asks for the length hint straight after `iter`, and then runs nothing of its own until the end.
"""

from collections import deque
from collections.abc import Callable
from typing import Any

BATCH = 1000
#: `iter` of any of their iterators gives that iterator, so it needs no message.
ITERATOR_MODULES = ("builtins", "itertools")

#: The items, and the exception that ended the batch early, if any.
Batch = tuple[tuple[Any, ...], BaseException | None]


def take_batch(iterator: Any) -> Batch:
    items: list[Any] = []
    try:
        while len(items) < BATCH:
            items.append(next(iterator))
    except BaseException as error:
        return tuple(items), error
    return tuple(items), None


class Drains:
    """The iterators of the other side that are being drained."""

    def __init__(self, fetch: Callable[[Any], Batch]) -> None:
        self._fetch = fetch
        self._just_opened = 0
        self._buffers: dict[int, tuple[Any, deque[Any], list[BaseException]]] = {}

    def opened(self, iterator: Any) -> Any:
        self._just_opened = id(iterator)
        return iterator

    def interrupt(self) -> None:
        """Note that something else crossed, so a length hint that follows is no sign of an eager consumer."""
        self._just_opened = 0

    def start(self, iterator: Any) -> bool:
        eager = self._just_opened == id(iterator)
        if eager:
            self._buffers.setdefault(id(iterator), (iterator, deque(), []))
        return eager

    def __contains__(self, iterator: Any) -> bool:
        return bool(self._buffers) and id(iterator) in self._buffers

    def next(self, iterator: Any) -> Any:
        _, items, ending = self._buffers[id(iterator)]
        while not items:
            if ending:
                del self._buffers[id(iterator)]
                raise ending.pop()
            batch, error = self._fetch(iterator)
            items.extend(batch)
            if error is not None:
                ending.append(error)
        return items.popleft()
