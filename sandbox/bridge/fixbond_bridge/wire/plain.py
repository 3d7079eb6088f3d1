"""A short cut past the codec for the usual message, which holds only scalars and handles that are going home."""

from collections.abc import Iterable, Mapping
from typing import Any

#: The types that JSON carries as they are. An `int` must also be smaller than `BIG`.
SCALARS = frozenset({str, float, bool, type(None)})
JSON_SCALARS = SCALARS | {int}
BIG = 2**63
_LEAST = -BIG


def write_plain(values: Iterable[Any], numbers: Mapping[int, int]) -> list[Any] | None:
    """Return what a `Writer` would, or None if it takes one. `numbers` are the other side's handles, by `id`."""
    nodes = []
    for value in values:
        kind = type(value)
        if kind in SCALARS or (kind is int and _LEAST < value < BIG):
            nodes.append(value)
        elif numbers and (number := numbers.get(id(value))) is not None:
            nodes.append(["yours", number])
        else:
            return None
    return nodes


def write_plain_trailer(notices: list[tuple[Any, ...]]) -> list[Any] | None:
    """Likewise for a trailer of notices alone, such as the one that releases the last call's bound method."""
    nodes = []
    for notice in notices:
        parts = write_plain(notice, {})
        if parts is None:
            return None
        nodes.append(["tuple", *parts])
    return [nodes, [], []]


def read_plain(nodes: list[Any], objects: Mapping[int, Any]) -> list[Any] | None:
    """Return what a `Reader` would, or None if it takes one. `objects` are this side's own, by number."""
    values = []
    for node in nodes:
        if type(node) in JSON_SCALARS:
            values.append(node)
        elif objects and node[0] == "yours" and node[1] in objects:
            values.append(objects[node[1]])
        else:
            return None
    return values
