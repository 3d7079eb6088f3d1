"""Requests in both directions. While one side waits for an answer, it serves the other side's requests."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from .codec import Handles, Node, Writer
from .errors import Malformed
from .identities import Identities, IdentityWriter
from .lanes import Lane, Lanes
from .links import Copy, Links
from .messages import ASK, RAISE, RETURN, RETURN_ARGUMENT, Message, dump_message, parse_message
from .plain import JSON_SCALARS, read_plain, write_plain, write_plain_trailer
from .reading import Reading
from .stack_room import require_room

Notice = tuple[Any, ...]

_MALFORMED = "it sent a malformed frame"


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
        self.identities = Identities(parity)
        #: The tables of `plain.py`. A side leaves one empty if it must look at each such handle itself.
        self.numbers: Mapping[int, int] = {}
        self.objects: Mapping[int, Any] = {}
        self._lanes, self._side = lanes, side
        self._serials = itertools.count()
        #: For each request that is serving one of the other side's, its answer, if that has come meanwhile.
        self._early: dict[int, Message | None] = {}
        self._read = Reading(side, self.links).read
        lanes.listen(self.serve)

    def ask(self, operation: str, *arguments: Any) -> Any:
        return self.request(operation, arguments)

    def request(self, operation: str, arguments: Sequence[Any]) -> Any:
        require_room()
        lane, serial = self._lanes.current(), next(self._serials)
        given = self._send(lane, ASK, serial, operation, arguments, [])
        while True:
            message = parse_message(lane.receive()) or self._lanes.lost(_MALFORMED)
            if message[0] == ASK:
                self._early[serial] = None
                try:
                    self._answer(lane, message)
                finally:
                    early = self._early.pop(serial)
                if early:
                    message = early
                    break
            elif message[1] == serial:
                break
            # Any other serial answers a request that an exception made this thread abandon.
            elif message[1] in self._early:
                self._early[message[1]] = message
        kind, _, origin, nodes, trailer = message
        if trailer or len(nodes) != 1 or type(nodes[0]) not in JSON_SCALARS:
            nodes = self._read(nodes, trailer, given)[0]
        if len(nodes) == 1:
            value = nodes[0]
            if kind == RETURN:
                return value
            if kind == RETURN_ARGUMENT and type(value) is int and 0 <= value < len(arguments):
                return arguments[value]
            if kind == RAISE and issubclass(type(value), BaseException):
                self._side.raised(value, origin)
                raise value
        raise self._side.unreadable(Malformed("an answer is of no known kind"))

    def serve(self, lane: Lane) -> None:
        """Answer requests until the lane closes."""
        while frame := lane.receive():
            message = parse_message(frame) or self._lanes.lost(_MALFORMED)
            if message[0] == ASK:
                self._answer(lane, message)

    def _answer(self, lane: Lane, message: Message) -> None:
        _, serial, operation, nodes, trailer = message
        given: list[Copy] = []
        try:
            arguments = None if trailer else read_plain(nodes, self.objects)
            if arguments is None:
                arguments, given = self._read(nodes, trailer, ())
            result = self._side.perform(operation, arguments)
            kind, at = RETURN, 0
            for argument in arguments:
                # A copy would lose its identity, which `f(x) is x` observes.
                if argument is result:
                    kind, result = RETURN_ARGUMENT, at
                    break
                at += 1  # noqa: SIM113
            answer = [result]
            # Or they would keep the links of containers that this side has no more use for.
            arguments = argument = result = None
            self._send(lane, kind, serial, "", answer, given)
        except BaseException as error:
            try:
                self._send(lane, RAISE, serial, self._side.origin(error), [error], given)
            except Exception as cause:
                self._send(lane, RAISE, serial, "", [RuntimeError(f"an exception could not cross: {cause}")], [])

    def _send(self, lane: Lane, kind: int, serial: int, head: str, values: Any, given: list[Copy]) -> list[Copy]:
        """Send a message, and return a request's containers. An answer's `values` and `given` are used up."""
        links = self.links
        writer: Writer | None = None
        nodes: list[Node] | None
        if self.identities.wanted:
            writer = IdentityWriter(self._side, links, given, self.identities)
            nodes = writer.write_all(values)
        elif (nodes := write_plain(values, self.numbers)) is None:
            writer = Writer(self._side, links, given)
            nodes = writer.write_all(values)
        notices = self._side.take_notices()
        trailer: list[Node] | None = None
        copies: list[Copy] = []
        if not (given or (writer and writer.copies) or (links.by_number and links.may_have_news())):
            trailer = write_plain_trailer(notices) if notices else []
        if trailer is None:
            writer = writer or Writer(self._side, links, given)
            trailer = [notices and writer.write_all(notices), writer.write_changes(given)]
            if kind == ASK:
                copies = writer.copies
            else:
                writer = None
                values.clear()
                given.clear()
            trailer.append(links.drop_unused())
            links.note_full_look()
            trailer = trailer if any(trailer) else []
        lane.send(dump_message([kind, serial, head, nodes, trailer]))
        return copies
