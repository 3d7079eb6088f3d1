"""What the judge's objects look like to the code under test."""

import functools
import importlib
import operator
import pickle
import typing
from typing import Any

from ..wire.calls import apply, flatten, rebuild_exception
from ..wire.codec import Node, Reader
from ..wire.containers import container_beneath
from ..wire.draining import Drains
from ..wire.peer import Peer
from ..wire.standard_classes import HARMLESS, empty_instance
from ..wire.values import value_beneath
from .event_loops import EventLoops
from .homes import Home, settle
from .stub_classes import build_stub_class
from .stub_functions import build_stub_function

_WRAPPERS: dict[str, Any] = {
    kind.__name__: kind for kind in (property, classmethod, staticmethod, functools.cached_property)
}


class Stubs:
    def __init__(self, peer: Peer, loops: EventLoops) -> None:
        self.drains = Drains(lambda iterator: peer.ask("drain", iterator))
        self._peer, self._loops = peer, loops
        self._stubs: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._pickles: dict[int, bytes] = {}
        self._tags: dict[int, tuple[tuple[str, Any], ...]] = {}
        self._classes: dict[int, type] = {}

    def number_of(self, value: Any) -> int | None:
        number = self._numbers.get(id(value))
        # A copy that has changed is no longer the judge's object.
        if number is not None and number in self._pickles and pickle.dumps(value) != self._pickles[number]:
            return None
        return number

    def revoke(self, *numbers: int) -> None:
        for number in numbers:
            self._pickles.pop(number, None)
            self._tags.pop(number, None)
            if number in self._stubs:
                self._numbers.pop(id(self._stubs.pop(number)), None)

    def read(self, node: list[Node], reader: Reader) -> Any:
        tag, number = node[:2]
        if tag == "class":
            return self._class(number)
        parts = reader.read_all(node[2:])
        if tag in _WRAPPERS:
            return _WRAPPERS[tag](*parts)
        stub = self._stubs.get(number)
        if number not in self._stubs:
            stub = getattr(self, f"_make_{tag}")(number, *parts)
            if number:
                self._keep(number, stub)
        if tag == "function":
            # Each time, since a decorator gets a function before that has its place or its attributes.
            (_, qualname, _), home, tags = parts[:3]
            settle(stub, qualname, home)
            if tags:
                self._tag(number, stub, tags)
        return stub

    def _tag(self, number: int, function: Any, tags: tuple[tuple[str, Any], ...]) -> None:
        """Set only what the test has changed, since the code under test may have set the same names."""
        before, self._tags[number] = self._tags.get(number, ()), tags
        vars(function).update(tag for tag in tags if tag not in before)

    def _keep(self, number: int, stub: Any) -> Any:
        self._stubs[number] = stub
        self._numbers[id(stub)] = number
        return stub

    def _class(self, number: int) -> type:
        if number not in self._classes:
            description = self._peer.ask("describe", number)
            cls = build_stub_class(self._peer, self.drains, self.number_of, self._class, description)
            self._classes[number] = cls
            self._numbers[id(cls)] = number
        return self._classes[number]

    def _make_named(self, _number: int, module: str, name: str) -> Any:
        if (module, name) in HARMLESS:
            return HARMLESS[module, name]
        found = importlib.import_module(module)
        return operator.attrgetter(name)(found) if name else found

    def _make_pickled(self, number: int, data: bytes) -> Any:
        value = pickle.loads(data)
        self._pickles[number] = pickle.dumps(value)
        return value

    def _make_exception(self, _number: int, cls: type[BaseException], args: Any, attributes: Any) -> BaseException:
        return rebuild_exception(cls, args, attributes)

    def _make_partialmethod(self, _number: int, function: Any, names: Any, *values: Any) -> Any:
        return apply(functools.partialmethod, names, function, *values)

    def _make_loop(self, _number: int) -> Any:
        return self._loops.make_twin()

    def _make_namespace(self, _number: int, module: Any) -> Any:
        return vars(module)

    def _make_alias(self, _number: int, origin: Any, arguments: Any) -> Any:
        if origin is None:
            return functools.reduce(operator.or_, arguments)
        return origin(arguments) if origin is typing.ForwardRef else origin[arguments]

    def _make_function(
        self, _number: int, labels: tuple[str, str, str | None], home: Home, _tags: Any, *shape: Any
    ) -> Any:
        def call(stub: Any, args: Any, kwargs: dict[str, Any]) -> Any:
            return self._peer.ask("call", stub, *flatten(args, kwargs))

        stub = build_stub_function(call, *shape)
        stub.__name__, stub.__qualname__, stub.__doc__ = labels
        stub.__module__ = home[0]
        return stub

    def stub_at(self, address: int) -> Any:
        return self._stubs.get(self._numbers.get(address, 0))

    def _make_object(self, number: int, class_number: int, *parts: Any) -> Any:
        cls = self._class(class_number)
        copied, container = value_beneath(cls), container_beneath(cls)
        if copied is not None:
            return copied.make(cls, parts)
        if issubclass(cls, BaseException):
            return rebuild_exception(cls, parts, ())
        if container is None:
            return empty_instance(cls)
        kind: Any = container.kind
        stub = self._keep(number, kind.__new__(cls))
        container.fill(stub, container.parts(self._peer.ask("content", stub)))
        return stub
