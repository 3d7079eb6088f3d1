"""What the judge can ask of the subject. Each public method is one operation."""

import importlib
import importlib.util
import sys
import types
from collections.abc import Mapping, Set
from typing import Any

from ..wire import specials
from ..wire.calls import Signature, apply, describe_signature
from ..wire.containers import container_beneath
from ..wire.draining import Batch, take_batch
from ..wire.standard_classes import name_of
from .ambient import Ambient
from .bindings import Bindings
from .deep_copies import Copying, deep_copy
from .exports import Exports
from .homes import settle
from .probes import probe
from .stubs import Stubs
from .subclasses import build_subclass
from .visible_state import State, visible_state

_CLASS_SPECIALS = ("__iter__", "__reversed__", "__len__", "__bool__", "__getitem__", "__contains__", "__repr__")
_METHODS = (types.FunctionType, types.MethodDescriptorType)


def _bind(member: Any, instance: Any, owner: type) -> Any:
    getter: Any = specials.special_of(type(member), "__get__")
    return member if getter is None else getter(member, instance, owner)


def _member(cls: type, name: str) -> Any:
    try:
        return vars(cls)[name]
    except KeyError:
        return specials.special_of(cls, name)


class Operations:
    call = staticmethod(apply)
    get = staticmethod(getattr)
    set = staticmethod(setattr)
    delete = staticmethod(delattr)
    probe = staticmethod(probe)
    begin_copying = Copying
    deep_copy = staticmethod(deep_copy)

    def __init__(self, exports: Exports, bindings: Bindings, stubs: Stubs, ambient: Ambient) -> None:
        self._exports, self._ambient = exports, ambient
        self.look_up = bindings.look_up
        self.stub_at = stubs.stub_at

    def idle(self) -> None:
        """Do nothing. The message and its answer still carry their trailers."""

    def run_next(self, loop: Any) -> None:
        loop.run_next()

    def run_timer(self, loop: Any, number: int) -> None:
        loop.run_timer(number)

    def tasks_of(self, loop: Any) -> tuple[Any, ...]:
        return tuple(sys.modules["asyncio"].all_tasks(loop))

    def find_module(self, name: str, search_path: tuple[str, ...]) -> bool | None:
        """Return whether the module is a package, or None if there is none."""
        sys.path[:0] = [entry for entry in search_path if entry not in sys.path]
        importlib.invalidate_caches()
        if name in sys.modules:
            return hasattr(sys.modules[name], "__path__")
        spec = importlib.util.find_spec(name)
        return None if spec is None else spec.submodule_search_locations is not None

    def import_module(self, name: str) -> types.ModuleType:
        return importlib.import_module(name)

    def names_in(self, module: types.ModuleType) -> tuple[str, ...]:
        return tuple(vars(module))

    def call_named(self, module: str, name: str, *flat: Any) -> Any:
        # A test's replacement may be what is calling the real one.
        return apply(self._ambient.unpatched(importlib.import_module(module), name), *flat)

    def call_method(self, instance: Any, name: str, *flat: Any) -> Any:
        return apply(getattr(instance, name), *flat)

    def invoke(self, cls: type, name: str, instance: Any, *flat: Any) -> Any:
        """Call the method that one class of the instance's MRO defines."""
        return apply(_bind(_member(cls, name), instance, type(instance)), *flat)

    def invoke_on_class(self, cls: type, name: str, *flat: Any) -> Any:
        return self.invoke(type(cls), name, cls, *flat)

    def member(self, cls: type, name: str, instance: Any, owner: type) -> Any:
        return _bind(_member(cls, name), instance, owner)

    def describe(self, number: int) -> tuple[Any, ...]:
        cls = self._exports.get(number)
        members, meta = vars(cls), type(cls)
        doc = _bind(members.get("__doc__"), None, cls)
        return (
            *name_of(cls),
            cls.__name__,
            doc if type(doc) is str else None,
            tuple(self._exports.number(base) for base in cls.__bases__),
            tuple(name for name in members if type(name) is str),
            tuple(name for name in specials.FORWARDED if members.get(name, ...) is None),
            tuple(name for name in _CLASS_SPECIALS if specials.special_of(meta, name) is not vars(type).get(name)),
            tuple(name for name, member in members.items() if type(name) is str and type(member) in _METHODS),
            meta is not type,
        )

    def subclass(self, *definition: Any) -> int:
        return self._exports.number(build_subclass(*definition))

    def settle(self, alias: str, qualname: str, value: Any) -> None:
        settle(value, qualname, (alias, True))

    def content(self, value: Any) -> Any:
        """Return a collection's items in the exact built-in type."""
        container = container_beneath(type(value))
        if container is not None:
            return container.copy(value)
        if isinstance(value, Mapping):
            return dict(value.items())
        return set(value) if isinstance(value, Set) else list(value)

    def drain(self, iterator: Any) -> Batch:
        return take_batch(iterator)

    def signature(self, function: Any) -> Signature:
        return describe_signature(function, reveal_defaults=True)

    def visible_states(self, *values: Any) -> tuple[State, ...]:
        return tuple(map(visible_state, values))

    def evaluate(self, mode: str, source: str | bytes, names: tuple[tuple[str, Any], ...]) -> Any:
        """Run text as `eval` or `exec` would. The latter returns the names that it bound."""
        given = dict(names)
        namespace = {"__name__": "__main__", **given}
        if mode == "eval":
            return eval(source, namespace)
        exec(source, namespace)
        return tuple(
            (name, value)
            for name, value in namespace.items()
            if not specials.is_dunder(name) and (name not in given or given[name] is not value)
        )
