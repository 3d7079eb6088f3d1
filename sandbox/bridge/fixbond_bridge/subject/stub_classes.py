"""Classes whose instances stand for the judge's objects, and pass every use on to it."""

import contextlib
import enum
import types
from collections.abc import Callable
from typing import Any

from ..wire import specials
from ..wire.calls import fetch_signature, flatten
from ..wire.draining import Drains
from ..wire.peer import Peer
from ..wire.values import value_beneath
from .class_members import ClassMembers
from .deep_copies import copying_of
from .homes import reduce_to_snapshot, settle

_OWN_TO_CLASS = frozenset(dir(type)) | {"__weakref__", "__slots__", "__class_getitem__", "__copy__", "_abc_impl"}
_OWN_TO_INSTANCE = frozenset(
    {"__class__", "__module__", "__traceback__", "__cause__", "__context__", "__suppress_context__", "__notes__"}
    | {"with_traceback", "add_note", "__reduce__", "__reduce_ex__"}
)
#: A bound method has these from its function, whose stub has them in turn.
_OF_FUNCTION = frozenset({"__qualname__", "__code__", "__defaults__", "__kwdefaults__", "__annotations__"})


class StubType(type):
    """The class of stub classes. `__bridge__` is the function that asks the judge."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return _asker(cls)("call", cls, *flatten(args, kwargs))

    def __getattribute__(cls, name: str) -> Any:
        own = specials.members_of(cls)
        if name == "__class__":
            return own.get("__metaclass__") or type(cls)
        if name in ("__dict__", "__annotations__") and own.get("__shows_members__"):
            members = ClassMembers(_asker(cls), cls)
            return types.MappingProxyType(members) if name == "__dict__" else members.get(name, {})
        if name == "__members__" and issubclass(type(cls), _EnumStubType):
            return types.MappingProxyType(dict(cls._member_map_))
        if name in _OWN_TO_CLASS or name in specials.FORWARDED or name in own.get("__inherited__", ()):
            return type.__getattribute__(cls, name)
        return _get(_asker(cls), cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        _asker(cls)("set", cls, name, value)


class _DerivedStubType(StubType):
    """Lists a library's classes after `object`: `isinstance` finds them, and none of their code runs here."""

    def mro(cls) -> list[type]:
        return list(dict.fromkeys([*type.mro(cls), *specials.members_of(cls).get("__library__", ())]))


class _EnumStubType(_DerivedStubType):
    """An enum's own ways to list and find its members, which only read the class's attributes."""

    __iter__, __reversed__, __len__, __bool__, __getitem__, __contains__ = (
        vars(enum.EnumMeta)[f"__{name}__"] for name in ("iter", "reversed", "len", "bool", "getitem", "contains")
    )


def _derive(name: str, bases: tuple[type, ...], namespace: dict[str, Any], library: tuple[type, ...]) -> type:
    inert = tuple(base for base in library if not {"__del__", "__getattr__"} & vars(base).keys())
    metaclass = _EnumStubType if issubclass(namespace["__metaclass__"] or type, enum.EnumMeta) else _DerivedStubType
    for first in range(len(inert)):
        # A class that is written in C, or has slots, needs another layout than a stub's.
        with contextlib.suppress(TypeError):
            return metaclass(name, bases, {**namespace, "__library__": inert[first:]})
    return StubType(name, bases, namespace)


def _asker(cls: type) -> Any:
    return type.__getattribute__(cls, "__bridge__")


def _get(ask: Any, target: Any, name: str) -> Any:
    return fetch_signature(ask, target) if name == "__signature__" else ask("get", target, name)


def _special(peer: Peer, drains: Drains, number_of: Callable[[Any], int | None], name: str) -> Any:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if name in specials.EQUALITY and number_of(self) is None:
            # A cache may still hold an object from an earlier test. It equals nothing now.
            return NotImplemented
        if name == "__next__" and self in drains:
            return drains.next(self)
        if name == "__length_hint__" and drains.start(self):
            return NotImplemented
        result = peer.ask("special", self, name, *flatten(args, kwargs))
        if name == "__iter__" and result is self:
            drains.opened(self)
        return result

    method.__name__ = name
    return method


def _attribute_access(
    peer: Peer, number_of: Callable[[Any], int | None], local_names: frozenset[str]
) -> dict[str, Any]:
    def get(self: Any, name: str) -> Any:
        if name in local_names or (name in specials.FORWARDED and specials.special_of(type(self), name)):
            return object.__getattribute__(self, name)
        if name == "close" and number_of(self) is None:
            # The collector closes what a generator was waiting on, which can be long after the test.
            return lambda: None
        if name in _OF_FUNCTION and type(self).__name__ == "method":
            return getattr(peer.ask("get", self, "__func__"), name)
        return _get(peer.ask, self, name)

    def set_(self: Any, name: str, value: Any) -> None:
        if name in _OWN_TO_INSTANCE:
            object.__setattr__(self, name, value)
        else:
            peer.ask("set", self, name, value)

    return {
        "__getattribute__": get,
        "__setattr__": set_,
        "__delattr__": lambda self, name: peer.ask("delete", self, name),
        "__copy__": lambda self: peer.ask("copy", self, None),
        "__deepcopy__": lambda self, memo: peer.ask("copy", self, copying_of(memo)),
        "__reduce_ex__": lambda self, _protocol: reduce_to_snapshot(peer.ask("snapshot", self)),
    }


def build_stub_class(
    peer: Peer,
    drains: Drains,
    number_of: Callable[[Any], int | None],
    class_by_number: Callable[[int], type],
    description: tuple[Any, ...],
) -> type:
    name, home, base_numbers, native, abstract, library, disguise, forwarded, absent, overridden, *traits = description
    namespace: dict[str, Any] = {"__module__": home[0], "__bridge__": peer.ask}
    is_standard_iterator, namespace["__metaclass__"], namespace["__shows_members__"] = traits
    namespace.update({special: _special(peer, drains, number_of, special) for special in forwarded})
    if is_standard_iterator:
        namespace["__iter__"] = lambda self: drains.opened(self)
    namespace.update(dict.fromkeys(absent))
    # An immutable value is all here, so only what the test's class adds to it needs the judge.
    inherited = frozenset(dir(native)) - set(overridden) if value_beneath(native) else frozenset()
    namespace["__inherited__"] = inherited
    namespace.update(_attribute_access(peer, number_of, _OWN_TO_INSTANCE | inherited | {"__deepcopy__"}))
    if disguise is not None:
        namespace["__class__"] = property(lambda _: disguise)
    bases = tuple(map(class_by_number, base_numbers))
    if not any(issubclass(base, native) for base in bases):
        bases += (native,)
    cls = _derive(name, bases, namespace, library)
    for base in abstract:
        base.register(cls)
    settle(cls, name, home)
    return cls
