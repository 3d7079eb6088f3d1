"""The mutable types that are copied. The table is closed, and matches exact types only."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from gc import get_referents as _get_referents
from itertools import chain
from operator import is_
from typing import Any, NamedTuple

from .errors import Malformed


class Container(NamedTuple):
    tag: str
    kind: type
    #: A flat, shallow snapshot. Like `fill`, it uses the type's own methods, never a subclass's.
    parts: Callable[[Any], list[Any]]
    fill: Callable[[Any, list[Any]], None]

    def changed(self, container: Any, snapshot: list[Any]) -> bool:
        """Tell whether a container of the exact type holds other objects than its snapshot does."""
        parts = container if self.kind is list else self.parts(container)
        if self.kind is bytearray:
            return parts != snapshot
        return len(parts) != len(snapshot) or not all(map(is_, parts, snapshot))

    def copy(self, container: Any) -> Any:
        """Return a subclass's content in the exact type."""
        plain = self.kind()
        self.fill(plain, self.parts(container))
        return plain


def _mapping(tag: str, kind: type, storage: Any) -> Container:
    def fill(target: Any, parts: list[Any]) -> None:
        storage.clear(target)
        for key, value in zip(parts[::2], parts[1::2], strict=True):
            storage.__setitem__(target, key, value)
        # Planted on any object as its `__array_interface__`, this would have numpy read the judge's memory.
        if dict.__contains__(target, "typestr") and issubclass(type(dict.get(target, "data")), tuple):
            storage.clear(target)
            raise Malformed("a dict describes an array by its address")

    def parts(source: Any) -> list[Any]:
        # In one pass, which another thread cannot come between.
        return [*chain.from_iterable(list(storage.items(source)))]

    return Container(tag, kind, parts, fill)


def _ordered_parts(source: Any) -> list[Any]:
    """Iterating would hash each key, which can send a message. The collector lists the keys in order, and does not."""
    if type(source) is not OrderedDict:
        return _ORDERED.parts(source)
    held, pairs = _get_referents(source), {id(pair[0]): pair for pair in list(dict.items(source))}
    # Before the keys comes the instance's own `__dict__`, if it has one.
    keys = held[bool(held and type(held[0]) is dict) :][: len(pairs)]
    if len(keys) != len(pairs) or set(map(id, keys)) != pairs.keys():
        return _ORDERED.parts(source)
    return [*chain.from_iterable(pairs[id(key)] for key in keys)]


def _fill_set(target: Any, parts: list[Any]) -> None:
    set.clear(target)
    set.update(target, parts)


def _fill_defaultdict(target: Any, parts: list[Any]) -> None:
    _FACTORY.__set__(target, parts[0])
    _DICT.fill(target, parts[1:])


def _fill_deque(target: Any, parts: list[Any]) -> None:
    deque.__init__(target, parts[1:], parts[0])


_EVERYTHING = slice(None)
_FACTORY = vars(defaultdict)["default_factory"]
_MAXLEN = vars(deque)["maxlen"]
_DICT = _mapping("dict", dict, dict)
_ORDERED = _mapping("ordered-dict", OrderedDict, OrderedDict)
_TABLE = [
    Container("list", list, list.copy, lambda target, parts: list.__setitem__(target, _EVERYTHING, parts)),
    _DICT,
    _ORDERED._replace(parts=_ordered_parts),
    _mapping("counter", Counter, dict),
    Container("defaultdict", defaultdict, lambda d: [_FACTORY.__get__(d), *_DICT.parts(d)], _fill_defaultdict),
    Container("set", set, lambda source: list(set.__iter__(source)), _fill_set),
    Container("deque", deque, lambda source: [_MAXLEN.__get__(source), *deque.__iter__(source)], _fill_deque),
    Container(
        "bytearray",
        bytearray,
        lambda source: [bytes(memoryview(source))],
        lambda target, parts: bytearray.__setitem__(target, _EVERYTHING, parts[0]),
    ),
]

CONTAINER_BY_TYPE = {container.kind: container for container in _TABLE}
CONTAINER_BY_TAG = {container.tag: container for container in _TABLE}


def container_beneath(cls: type) -> Container | None:
    """Return the copied type that a subclass's instances hold, if any."""
    for base in cls.__mro__:
        if base in CONTAINER_BY_TYPE:
            return CONTAINER_BY_TYPE[base]
    return None
