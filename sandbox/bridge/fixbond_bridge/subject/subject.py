"""The subject's end of the bridge."""

from typing import Any

from ..places import REPO
from ..wire.arrays import TAGS, Arrays
from ..wire.codec import Node, Reader, Writer
from ..wire.errors import CannotCross
from ..wire.lanes import Lanes
from ..wire.markers import marker, marker_number
from ..wire.peer import Notice, Peer
from .ambient import Ambient
from .bindings import Bindings
from .event_loops import EventLoops
from .exports import Exports
from .operations import Operations
from .stubs import Stubs


class Subject:
    def __init__(self, lanes: Lanes) -> None:
        self.peer = Peer(lanes, self, parity=1)
        self._exports = Exports()
        self.peer.objects = self._exports.objects
        self._arrays = Arrays(parity=1)
        self._loops = EventLoops(self.peer)
        self._stubs = Stubs(self.peer, self._loops)
        self._ambient = Ambient(self.peer, lanes)
        self._bindings = Bindings(self.peer.links)
        self._operations = Operations(self._exports, self._bindings, self._stubs, self._ambient)

    def write_handle(self, value: Any, writer: Writer) -> Node:
        number = self._stubs.number_of(value)
        if number is not None:
            return ["yours", number]
        if (number := marker_number(value)) is not None:
            return ["marker", number]
        parts = self._arrays.parts(value)
        return [parts[0], *writer.write_all(parts[1:])] if parts else self._exports.write(value, writer)

    def read_handle(self, node: list[Node], reader: Reader) -> Any:
        if node[0] == "same":
            return self.peer.identities.recognise(*reader.read_all(node[1:]))
        if node[0] == "marker":
            return marker(node[1])
        if node[0] in TAGS:
            return self._arrays.make(node[0], *reader.read_all(node[1:]))
        return self._exports.get(node[1]) if node[0] == "yours" else self._stubs.read(node, reader)

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        return getattr(self._operations, operation)(*arguments)

    def take_notices(self) -> list[Notice]:
        self._stubs.drains.interrupt()
        notices = self._ambient.take_notices()
        if self._bindings.names and self._bindings.end_if_changed():
            notices.append(("rebound",))
        return notices + self._loops.take_notices() if self._loops.twins else notices

    def heed(self, notice: Notice) -> None:
        name, *arguments = notice
        if name == "release":
            self._exports.release(*arguments)
        elif name == "revoke":
            self._stubs.revoke(*arguments)
        elif name == "identities":
            self.peer.identities.switch(*arguments)
        elif name == "event_loop":
            self._loops.follow(*arguments)
        else:
            getattr(self._ambient, name)(*arguments)

    def raised(self, error: BaseException, origin: str) -> None:
        """The judge never says where its exceptions come from."""

    def origin(self, error: BaseException) -> str:
        place, trace = "", error.__traceback__
        while trace is not None:
            if trace.tb_frame.f_code.co_filename.startswith(REPO):
                place = f"{trace.tb_frame.f_code.co_filename[len(REPO) + 1 :]}:{trace.tb_lineno}"
            trace = trace.tb_next
        return place

    def unreadable(self, cause: Exception) -> Exception:
        return CannotCross(f"the code under test cannot be given this value: {type(cause).__name__}: {cause}"[:500])
