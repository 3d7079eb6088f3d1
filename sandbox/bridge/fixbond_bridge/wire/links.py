"""Keeps the two copies of a small container in step, for as long as both sides hold it.

Every message carries the changes to linked containers, so a test may keep a dict that it gave away, or append to a
list that it was given. Looking for changes costs time on each message, so links are few and small.
"""

import itertools
from collections.abc import Iterator
from sys import getrefcount
from typing import Any

from .containers import Container

MAX_LINKS = 64
MAX_LINKED_ITEMS = 1024
MAX_NEW_LINKS_PER_MESSAGE = 16

# The link's own reference, and getrefcount's argument.
_UNHELD = 2


class Copy:
    """A container, and what it held when the other side last heard of it."""

    __slots__ = ("container", "filling", "kind", "number", "snapshot")

    def __init__(self, kind: Container, container: Any, snapshot: list[Any], number: int = 0) -> None:
        self.kind, self.container, self.snapshot, self.number = kind, container, snapshot, number
        self.filling = False

    def changed(self) -> bool:
        return not self.filling and self.kind.changed(self.container, self.snapshot)

    def fill(self, parts: list[Any]) -> None:
        # Hashing a key can send a message, which must not report the half-filled container as a change.
        self.filling = True
        try:
            self.kind.fill(self.container, parts)
        finally:
            self.snapshot, self.filling = self.kind.parts(self.container), False


class Links:
    def __init__(self, parity: int) -> None:
        self.by_number: dict[int, Copy] = {}
        self.by_identity: dict[int, Copy] = {}
        self._numbers = itertools.count(2 + parity, 2)
        self._dropped: list[int] = []

    def add(self, copy: Copy) -> None:
        copy.number = copy.number or next(self._numbers)
        self.by_number[copy.number] = self.by_identity[id(copy.container)] = copy
        if len(self.by_number) > MAX_LINKS:
            self._drop(next(iter(self.by_number)))

    def forget(self, number: int) -> None:
        copy = self.by_number.pop(number, None)
        if copy is not None:
            self.by_identity.pop(id(copy.container), None)

    def changes(self) -> Iterator[Copy]:
        """Yield each changed copy, and drop the links that have stopped being useful."""
        for copy in list(self.by_number.values()):
            if copy.changed():
                yield copy
            if getrefcount(copy.container) <= _UNHELD or len(copy.container) > MAX_LINKED_ITEMS:
                self._drop(copy.number)

    def drop_all(self) -> None:
        for number in list(self.by_number):
            self._drop(number)

    def take_dropped(self) -> list[int]:
        dropped, self._dropped = self._dropped, []
        return dropped

    def _drop(self, number: int) -> None:
        self.forget(number)
        self._dropped.append(number)
