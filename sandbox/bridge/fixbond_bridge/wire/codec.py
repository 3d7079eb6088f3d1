"""Turns objects into JSON nodes and back. A node is a JSON scalar, or an array that starts with a tag."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from .containers import CONTAINER_BY_TAG, CONTAINER_BY_TYPE, Container
from .errors import CannotCross, Malformed
from .links import Copy, Links
from .plain import BIG, JSON_SCALARS, SCALARS
from .values import VALUE_BY_TAG, VALUE_BY_TYPE

MAX_DEPTH = 150

Node = Any


class Handles(Protocol):
    """How one side treats all that is not copied."""

    def write_handle(self, value: Any, writer: "Writer") -> Node: ...

    def read_handle(self, node: list[Node], reader: "Reader") -> Any: ...


class Writer:
    """Writes one message. `given` are the containers of the request that the message answers."""

    __slots__ = ("_depth", "_handles", "_known", "_links", "copies")

    def __init__(self, handles: Handles, links: Links, given: Sequence[Copy] = ()) -> None:
        #: The containers in the message, in the order that the reader meets them.
        self.copies: list[Copy] = []
        self._handles, self._links = handles, links
        self._known: dict[int, Node] = (
            {id(copy.container): ["given", at] for at, copy in enumerate(given)} if given else {}
        )
        self._depth = 0

    def write(self, value: Any) -> Node:
        kind = type(value)
        if kind is tuple:
            return ["tuple", *self.write_all(value)]
        if kind in SCALARS or (kind is int and -BIG < value < BIG):
            return value
        copied = VALUE_BY_TYPE.get(kind)
        if copied is not None:
            return [copied.tag, *self.write_all(copied.parts(value))]
        container = CONTAINER_BY_TYPE.get(kind)
        if container is not None:
            return self._known.get(id(value)) or self._write_container(container, value)
        return self._handles.write_handle(value, self)

    def write_all(self, values: Iterable[Any]) -> list[Node]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise CannotCross(f"a value is nested over {MAX_DEPTH} deep")
        nodes = []
        for value in values:
            kind = type(value)
            nodes.append(value if kind in SCALARS or (kind is int and -BIG < value < BIG) else self.write(value))
        self._depth -= 1
        return nodes

    def write_content(self, copy: Copy) -> list[Node]:
        """Return a container's version, then its parts."""
        version, parts = self._links.read_out(copy)
        return [version, *self.write_all(parts)]

    def write_changes(self, given: Sequence[Copy]) -> list[Node]:
        """Return the news of the request's containers, and of all that are linked."""
        changes = []
        for at, copy in enumerate(given):
            if copy.changed():
                changes.append(["given", at, self.write_content(copy)])
        for copy in self._links.changed():
            changes.append(["link", copy.number, self.write_content(copy)])
        return changes

    def _write_container(self, kind: Container, container: Any) -> Node:
        copy = self._links.by_identity.get(id(container))
        if copy is None:
            copy = Copy(kind, container)
            if self._links.has_room_for(container):
                self._links.add(copy)
        self._known[id(container)] = ["again", len(self.copies)]
        self.copies.append(copy)
        # The content goes even when it is unchanged, because the other side may just have dropped the link.
        return [kind.tag, copy.number, *self.write_content(copy)]


class Reader:
    """Reads one message. `given` are the containers of the request that the message answers."""

    __slots__ = ("_depth", "_given", "_handles", "_links", "copies")

    def __init__(self, handles: Handles, links: Links, given: Sequence[Copy] = ()) -> None:
        self.copies: list[Copy] = []
        self._handles, self._links, self._given = handles, links, given
        self._depth = 0

    def read(self, node: Node) -> Any:
        if type(node) in JSON_SCALARS:
            return node
        if type(node) is not list or not node or type(node[0]) is not str:
            raise Malformed("a node has no tag")
        tag = node[0]
        if tag == "tuple":
            return tuple(self.read_all(node[1:]))
        copied = VALUE_BY_TAG.get(tag)
        if copied is not None:
            return copied.make(copied.kind, self.read_all(node[1:]))
        container = CONTAINER_BY_TAG.get(tag)
        if container is not None:
            return self._read_container(container, node)
        if tag in ("again", "given"):
            return (self.copies if tag == "again" else self._given)[node[1]].container
        return self._handles.read_handle(node, self)

    def read_all(self, nodes: Iterable[Node]) -> list[Any]:
        if self._depth >= MAX_DEPTH:
            raise Malformed(f"a value is nested over {MAX_DEPTH} deep")
        self._depth += 1
        try:
            values = []
            for node in nodes:
                values.append(node if type(node) in JSON_SCALARS else self.read(node))
            return values
        finally:
            self._depth -= 1

    def read_content(self, copy: Copy | None, nodes: list[Node]) -> None:
        parts = self.read_all(nodes[1:])
        if type(nodes[0]) is not int:
            raise Malformed("a container has no version")
        if copy is not None:
            self._links.write_in(copy, nodes[0], parts)

    def _read_container(self, kind: Container, node: list[Node]) -> Any:
        number = node[1]
        linked = self._links.by_number.get(number)
        copy = linked or Copy(kind, kind.kind(), number)
        if type(number) is not int or copy.kind is not kind:
            raise Malformed("a container does not fit its link")
        self.copies.append(copy)
        self.read_content(copy, node[2:])
        if number and linked is None:
            self._links.add(copy)
        return copy.container
