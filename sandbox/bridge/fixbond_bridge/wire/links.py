"""Keeps the two copies of a container in step, for as long as both sides hold it.

Every message carries the changes to linked containers, so a test may keep a dict that it gave away, or append to a
list that it was given. Looking for changes costs time on each message, so the links' number and size are limited.
"""

import itertools
import threading
from sys import getrefcount
from typing import Any

from .containers import Container
from .glance import Glance

MAX_LINKS = 1024
MAX_LINKED_ITEMS = 4096

# The link's own reference, and getrefcount's argument.
_UNHELD = 2


class Copy:
    """A container, and what it held when the other side last heard of it."""

    __slots__ = ("container", "filling", "is_due", "kind", "number", "snapshot", "version")

    def __init__(self, kind: Container, container: Any, number: int = 0) -> None:
        self.kind, self.container, self.number = kind, container, number
        self.snapshot: list[Any] = []
        #: Counts changes on both sides. Threads' messages can overtake each other, and the older content must lose.
        self.version = 0
        self.filling = 0
        #: Whether the other side must take the content when it is next sent, changed or not.
        self.is_due = False

    def changed(self) -> bool:
        return not self.filling and self.kind.changed(self.container, self.snapshot)


class Links:
    def __init__(self, parity: int) -> None:
        self.by_number: dict[int, Copy] = {}
        self.by_identity: dict[int, Copy] = {}
        self._numbers = itertools.count(2 + parity, 2)
        self._lock = threading.RLock()
        self._glance: Glance | None = None
        #: Counts whatever outdates a glance, and what that count was after the last full look.
        self._events = self._events_when_seen = 0

    def has_room_for(self, container: Any) -> bool:
        return len(self.by_number) < MAX_LINKS and len(container) <= MAX_LINKED_ITEMS

    def add(self, copy: Copy) -> None:
        copy.number = copy.number or next(self._numbers)
        self.by_number[copy.number] = self.by_identity[id(copy.container)] = copy
        self._stir()

    def forget(self, number: int) -> None:
        copy = self.by_number.pop(number, None)
        if copy is not None:
            self.by_identity.pop(id(copy.container), None)
            self._stir()

    def outdate(self) -> None:
        """The handles in the other side's copies have expired. A container that is sent again brings new ones."""
        for copy in list(self.by_number.values()):
            copy.is_due = True

    def read_out(self, copy: Copy) -> tuple[int, list[Any]]:
        """Return a container's version and content, to be sent."""
        with self._lock:
            if copy.version == 0 or copy.is_due or copy.changed():
                copy.is_due = False
                copy.snapshot = copy.kind.parts(copy.container)
                copy.version += 1
                self._stir()
            return copy.version, copy.snapshot

    def write_in(self, copy: Copy, version: int, parts: list[Any]) -> None:
        """Take the content that the other side sent, unless it is no news."""
        with self._lock:
            if version <= copy.version:
                return
            copy.version, copy.snapshot = version, parts
            copy.filling += 1
            self._stir()
        # Hashing a key can send a message, so this is done outside the lock. A newer version may arrive meanwhile.
        try:
            filled = None
            while filled is not copy.snapshot:
                filled = copy.snapshot
                copy.kind.fill(copy.container, filled)
        finally:
            with self._lock:
                copy.filling -= 1
                self._stir()
                if not copy.filling:
                    copy.snapshot = copy.kind.parts(copy.container)

    def may_have_news(self) -> bool:
        """Return False only if a full look would find no change, and no link to drop."""
        glance = self._glance
        return glance is None or not glance.finds_no_news()

    def note_full_look(self) -> None:
        """After two in a row that found nothing, glances will probably do."""
        events, before = self._events, self._events_when_seen
        self._events_when_seen = events
        if events == before and (copies := list(self.by_number.values())):
            glance = Glance(copies)
            if not self.changed():
                self._glance = glance
                if self._events != events:
                    self._glance = None

    def _stir(self) -> None:
        self._events += 1
        self._glance = None

    def changed(self) -> list[Copy]:
        return [copy for copy in list(self.by_number.values()) if copy.changed()] if self.by_number else []

    def drop_unused(self) -> list[int]:
        """Drop the links that have stopped being useful, and return their numbers."""
        # It holds the containers too.
        self._glance = None
        dropped = []
        # Oldest first, and each let go at once, so that a container's parts are seen to be unheld straight after it.
        for number in list(self.by_number):
            copy = self.by_number.get(number)
            if copy is not None and (getrefcount(copy.container) <= _UNHELD or len(copy.container) > MAX_LINKED_ITEMS):
                self.forget(number)
                dropped.append(number)
        return dropped
