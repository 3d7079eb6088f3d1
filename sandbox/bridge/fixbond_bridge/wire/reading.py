"""Decodes a message and heeds its trailer.

Decoding can ask the other side things, and the answers then overtake the rest of the message. What they release may
still be named in it, so their notices and dropped links wait until it has been read.
"""

from _thread import get_ident
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .codec import Node, Reader
from .links import Copy, Links

if TYPE_CHECKING:
    from .peer import Notice, Side


class Reading:
    def __init__(self, side: "Side", links: Links) -> None:
        self._side, self._links = side, links
        #: For each thread that is reading, the notices and dropped links of the messages that came meanwhile.
        self._held_back: dict[int, tuple[list[Notice], list[int]]] = {}

    def read(self, nodes: list[Node], trailer: list[Node], given: Sequence[Copy]) -> tuple[list[Any], list[Copy]]:
        """Return a message's values and containers."""
        reader, thread = Reader(self._side, self._links, given), get_ident()
        outer = self._held_back.get(thread)
        notices, dropped = self._held_back[thread] = [], []
        values: list[Any] = []
        # One part that fails must not take the rest with it, or the two sides would differ from then on.
        failures: list[Exception] = []
        try:
            try:
                values = reader.read_all(nodes)
            except Exception as error:
                failures.append(error)
            if trailer:
                notices[:0] = self._read_trailer(reader, trailer, given, dropped, failures)
        finally:
            if outer is None:
                del self._held_back[thread]
            else:
                self._held_back[thread] = outer
        if outer is not None:
            outer[0].extend(notices)
            outer[1].extend(dropped)
        else:
            for number in dropped:
                self._links.forget(number)
            for notice in notices:
                try:
                    self._side.heed(notice)
                except Exception as error:
                    failures.append(error)
        if failures:
            raise self._side.unreadable(failures[0])
        return values, reader.copies

    def _read_trailer(
        self, reader: Reader, trailer: list[Node], given: Sequence[Copy], dropped: list[int], failures: list[Exception]
    ) -> list["Notice"]:
        notices = []
        try:
            nodes, changes, numbers = trailer
            dropped.extend(map(int.__index__, numbers))
            for node in nodes:
                try:
                    notices.append(reader.read(node))
                except Exception as error:
                    failures.append(error)
            for where, number, content in changes:
                reader.read_content(given[number] if where == "given" else self._links.by_number.get(number), content)
        except Exception as error:
            failures.append(error)
        return notices
