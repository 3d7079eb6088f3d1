"""Requests in both directions. While one side waits for an answer, it serves the other side's requests.

A message is `[kind, serial, head, nodes, trailer]`. The head is a request's operation, or where an exception was
raised. The trailer holds changes to containers, dropped links, and notices, which need no answer.
"""

import itertools
import json
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from .codec import Handles, Node, Reader, Writer
from .errors import Malformed
from .lanes import Lane, Lanes
from .links import Copy, Links

ASK, RETURN, RAISE, RETURN_ARGUMENT = range(4)

Notice = tuple[Any, ...]

_dump = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_load = json.JSONDecoder().decode


class Side(Handles, Protocol):
    def perform(self, operation: str, arguments: list[Any]) -> Any: ...

    def take_notices(self) -> list[Notice]: ...

    def heed(self, notice: Notice) -> None: ...

    def raised(self, error: BaseException, origin: str) -> None:
        """Learn where on the other side an exception came from."""

    def origin(self, error: BaseException) -> str:
        """Say where on this side an exception came from."""

    def unreadable(self, cause: Exception) -> Exception:
        """Return what to raise in place of a message that could not be read."""


class Peer:
    def __init__(self, lanes: Lanes, side: Side, parity: int) -> None:
        self.links = Links(parity)
        self._lanes, self._side = lanes, side
        self._serials = itertools.count()
        self._reading = threading.local()
        lanes.listen(self.serve)

    def ask(self, operation: str, *arguments: Any) -> Any:
        lane, serial = self._lanes.current(), next(self._serials)
        writer = Writer(self._side, self.links)
        self._send(lane, [ASK, serial, operation, writer.write_all(arguments), self._trailer(writer, ())])
        while True:
            message = self._parse(lane.receive())
            if message[0] == ASK:
                self._answer(lane, message)
            # Any other serial answers a request that an exception made this thread abandon.
            elif message[1] == serial:
                break
        values, _ = self._read(message, writer.copies)
        kind, value = message[0], values[0] if len(values) == 1 else None
        if kind == RETURN:
            return value
        if kind == RETURN_ARGUMENT and type(value) is int and 0 <= value < len(arguments):
            return arguments[value]
        if kind == RAISE and issubclass(type(value), BaseException):
            self._side.raised(value, message[2])  # type: ignore[arg-type]
            raise value  # type: ignore[misc]
        raise self._side.unreadable(Malformed("an answer is of no known kind"))

    def serve(self, lane: Lane) -> None:
        """Answer requests until the lane closes."""
        while frame := lane.receive():
            message = self._parse(frame)
            if message[0] == ASK:
                self._answer(lane, message)

    def _answer(self, lane: Lane, message: list[Any]) -> None:
        serial = message[1]
        given: list[Copy] = []
        try:
            arguments, given = self._read(message, ())
            result = self._side.perform(message[2], arguments)
            # A copy would lose its identity, which `f(x) is x` observes.
            same = [at for at, argument in enumerate(arguments) if argument is result]
            self._reply(lane, [RETURN_ARGUMENT if same else RETURN, serial, ""], same[0] if same else result, given)
        except BaseException as error:
            try:
                self._reply(lane, [RAISE, serial, self._side.origin(error)], error, given)
            except Exception as cause:
                self._reply(lane, [RAISE, serial, ""], RuntimeError(f"an exception could not cross: {cause}"), ())

    def _reply(self, lane: Lane, head: list[Any], value: Any, given: Sequence[Copy]) -> None:
        writer = Writer(self._side, self.links, given)
        self._send(lane, [*head, [writer.write(value)], self._trailer(writer, given)])

    def _send(self, lane: Lane, message: list[Any]) -> None:
        lane.send(_dump(message).encode("utf-8", "surrogatepass"))

    def _parse(self, frame: bytes) -> list[Any]:
        try:
            message = _load(frame.decode("utf-8", "surrogatepass"))
        except (ValueError, RecursionError):
            message = None
        if type(message) is not list or [*map(type, message)] != [int, int, str, list, list]:
            self._lanes.lost("it sent a malformed frame")
        return message

    def _trailer(self, writer: Writer, given: Sequence[Copy]) -> list[Node]:
        notices = writer.write_all(self._side.take_notices())
        changes = [["given", at, writer.write_content(copy)] for at, copy in enumerate(given) if copy.changed()]
        changes += [["link", copy.number, writer.write_content(copy)] for copy in self.links.changes()]
        dropped = self.links.take_dropped()
        return [notices, changes, dropped] if notices or changes or dropped else []

    def _read(self, message: list[Any], given: Sequence[Copy]) -> tuple[list[Any], list[Copy]]:
        """Decode a message and heed its trailer.

        Decoding can ask the other side things, and the answers then overtake the rest of this message. What they
        release may still be named in it, so their notices and dropped links wait until it has been read.
        """
        reader = Reader(self._side, self.links, given)
        outer: _HeldBack | None = getattr(self._reading, "held_back", None)
        own = self._reading.held_back = _HeldBack([], [])
        values: list[Any] = []
        notices: list[Notice] = []
        # One part that fails must not take the rest with it, or the two sides would differ from then on.
        failures = _Failures()
        try:
            with failures:
                values = reader.read_all(message[3])
            if message[4]:
                with failures:
                    notices = self._read_trailer(reader, message[4], given, own.dropped, failures)
        finally:
            self._reading.held_back = outer
        if outer is not None:
            outer.notices.extend([*notices, *own.notices])
            outer.dropped.extend(own.dropped)
        else:
            for number in own.dropped:
                self.links.forget(number)
            for notice in (*notices, *own.notices):
                with failures:
                    self._side.heed(notice)
        if failures.first is not None:
            raise self._side.unreadable(failures.first)
        return values, reader.copies

    def _read_trailer(
        self, reader: Reader, trailer: list[Node], given: Sequence[Copy], dropped: list[int], failures: "_Failures"
    ) -> list[Notice]:
        nodes, changes, numbers = trailer
        dropped.extend(map(int.__index__, numbers))
        notices = []
        for node in nodes:
            with failures:
                notices.append(reader.read(node))
        for where, number, content in changes:
            reader.read_content(given[number] if where == "given" else self.links.by_number.get(number), content)
        return notices


class _HeldBack(NamedTuple):
    notices: list[Notice]
    dropped: list[int]


class _Failures:
    """Swallows exceptions, and keeps the first."""

    first: Exception | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, Exception) and self.first is None:
            self.first = error
        return isinstance(error, Exception)
