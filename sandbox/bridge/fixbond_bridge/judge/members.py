"""What goes into a mirror class: a forwarder for each member of the original."""

import functools
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..places import REPO, is_inside
from ..wire import specials
from ..wire.calls import fetch_signature, flatten
from ..wire.values import VALUE_BY_TYPE
from .class_decorators import ClassDecorators
from .comparisons import Comparisons
from .method_calls import only_calls
from .predicates import ARRAY_HOOKS, is_predicate, predicate_of_object, require_array_hook
from .remote import Remote
from .swallowing import may_swallow
from .test_code import steers_runner

# The interpreter keeps these on the judge's object, or the judge must answer them itself.
_LOCAL = frozenset(
    {"__class__", "__traceback__", "__cause__", "__context__", "__suppress_context__", "with_traceback"}
    | {"__reduce_ex__", "__mro_entries__"}
)
_EXITS = ("__exit__", "__aexit__")
_STEPPED = ("coroutine", "coroutine_wrapper", "FutureIter", "async_generator_asend", "async_generator_athrow")
_FOR_SUPER = frozenset({"__init__", "__new__", "__class_getitem__", "__getstate__", "__setstate__", "__post_init__"})


def _is_sent_by_test(name: str) -> bool:
    """Any class can take a coroutine's name, so a test's own `map(thing.send, cases)` is an ordinary call."""
    return name == "send" and is_inside(sys._getframe(2).f_code.co_filename, REPO)


@dataclass
class Original:
    """The subject's class that a mirror stands for."""

    #: The judge's own class of that name, if it is a standard one.
    twin: type | None
    #: Whether the mirror derives from the twin.
    inherits: bool
    disguise: type | None
    mirror: type = object
    is_standard_iterator: bool = False


class _Member:
    """Reached only through `super()` in a test's subclass. All other lookups go straight to the subject."""

    def __init__(self, remote: Remote, original: Original, name: str, is_method: bool) -> None:
        self._remote, self._original, self._name, self.is_method = remote, original, name, is_method

    def __get__(self, instance: Any, owner: type) -> Any:
        return self._remote.ask("member", self._original.mirror, self._name, instance, owner)


class Members:
    def __init__(self, remote: Remote, decorators: ClassDecorators) -> None:
        self._remote, self._decorators = remote, decorators
        self._comparisons = Comparisons(remote)

    def of(self, original: Original, names: tuple[str, ...], functions: frozenset[str]) -> dict[str, Any]:
        twin = original.twin
        namespace: dict[str, Any] = {
            name: _Member(self._remote, original, name, name in functions)
            for name in names
            if (name in _FOR_SUPER or not specials.is_dunder(name)) and name not in _LOCAL
        }
        if twin is object:
            forwarded = {name: self._forwarder(original, name) for name in ("__repr__", "__str__", "__format__")}
            return {**namespace, **forwarded, **self._assignment(original), **self._root()}
        if original.inherits and twin in VALUE_BY_TYPE:
            # An immutable value is all here, so the judge's own methods serve.
            methods = specials.FORWARDED.intersection(vars(twin))
            return {**namespace, **{name: self._comparisons.built_in(name, vars(twin)[name]) for name in methods}}
        own = vars(twin) if original.inherits else names
        namespace.update({name: self._special(original, name) for name in specials.FORWARDED.intersection(own)})
        if "__mro_entries__" in names:
            # As in `class Mine(Theirs[int])`. The other bases are not the subject's to see yet.
            entries = self._forwarder(original, "__mro_entries__")
            namespace["__mro_entries__"] = lambda alias, _bases: entries(alias, (alias,))
        if original.is_standard_iterator and "__iter__" in namespace:
            namespace["__iter__"] = self._iter(lambda iterator: iterator)
        if "__next__" in namespace:
            namespace.setdefault("__length_hint__", self._length_hint(None))
        if "__setattr__" in names or "__delattr__" in names:
            namespace.update({name: method for name, method in self._assignment(original).items() if name in names})
        if original.disguise is not None:
            namespace["__class__"] = property(lambda it: original.disguise if type(it) is original.mirror else type(it))
        return namespace

    def _special(self, original: Original, name: str) -> Any:
        if name in specials.OPERATORS:
            return self._comparisons.operator(original, name)
        forward = self._forwarder(original, name)
        if name in specials.DESCRIPTOR:
            return self._descriptor(original, name, forward)
        if name == "__length_hint__":
            return self._length_hint(forward)
        wraps = {"__iter__": self._iter, "__next__": self._next, "__exit__": self._exit, "__aexit__": self._async_exit}
        return wraps[name](forward) if name in wraps else forward

    def _forwarder(self, original: Original, name: str) -> Callable[..., Any]:
        ask = self._remote.ask

        def forward(proxy: Any, /, *args: Any, **kwargs: Any) -> Any:
            flat = flatten(args, kwargs) if kwargs else (None, *args)
            if name == "__call__" and specials.special_of(type(proxy), name) is forward:
                if len(args) == 1 and issubclass(type(args[0]), type) and not kwargs:
                    return self._decorators.call(proxy, args[0], sys._getframe(1))
                return ask("call", proxy, *flat)
            return ask("invoke", original.mirror, name, proxy, *flat)

        forward.__name__ = name
        if name in ("__repr__", "__str__", "__format__"):
            return functools.wraps(forward)(lambda *args: self._remote.aliases.restore(forward(*args)))
        return forward

    def _iter(self, forward: Callable[..., Any]) -> Callable[[Any], Any]:
        def iterate(proxy: Any) -> Any:
            iterator = forward(proxy)
            if iterator is proxy:
                self._remote.drains.opened(proxy)
            return iterator

        return iterate

    def _next(self, forward: Callable[..., Any]) -> Callable[[Any], Any]:
        drains = self._remote.drains
        return lambda proxy: drains.next(proxy) if proxy in drains else forward(proxy)

    def _length_hint(self, forward: Callable[..., Any] | None) -> Callable[[Any], Any]:
        return lambda proxy: NotImplemented if self._remote.drains.start(proxy) or forward is None else forward(proxy)

    def _exit(self, forward: Callable[..., Any]) -> Callable[..., Any]:
        def leave(proxy: Any, kind: Any = None, error: Any = None, _trace: Any = None) -> bool:
            return may_swallow(self._remote.ledger, forward(proxy, kind, error, None), kind)

        return leave

    def _async_exit(self, forward: Callable[..., Any]) -> Callable[..., Any]:
        async def leave(proxy: Any, kind: Any = None, error: Any = None, _trace: Any = None) -> bool:
            return may_swallow(self._remote.ledger, await forward(proxy, kind, error, None), kind)

        return leave

    def _descriptor(self, original: Original, name: str, forward: Callable[..., Any]) -> Callable[..., Any]:
        """A descriptor is handed the object that holds it, which a test did not give away by merely storing it."""
        remote, ledger = self._remote, self._remote.ledger

        def bind(proxy: Any, holder: Any, *rest: Any) -> Any:
            owner = holder if name == "__set_name__" else rest[0] if holder is None else type(holder)
            if not (remote.holds(owner) or ledger.permits(f"\n\ndescriptor in {owner.__name__}")):
                ledger.flag(f"the candidate's descriptor would be given {owner.__name__}", declined=True, doubted=True)
                return proxy if name == "__get__" else None
            if original.disguise is types.FunctionType:
                return proxy if holder is None else types.MethodType(proxy, holder)
            return forward(proxy, holder, *rest)

        return bind

    def _assignment(self, original: Original) -> dict[str, Any]:
        def assign(proxy: Any, name: str, value: Any) -> None:
            if name in _LOCAL:
                object.__setattr__(proxy, name, value)
            else:
                self._remote.invoke(original.mirror, "__setattr__", proxy, name, value)

        return {"__setattr__": assign, "__delattr__": self._forwarder(original, "__delattr__")}

    def _root(self) -> dict[str, Any]:
        """The members of the mirror of `object`, from which all other mirrors derive."""
        remote, ask = self._remote, self._remote.ask

        def get(proxy: Any, name: str) -> Any:
            if name in _LOCAL or name in specials.OPERATORS or name in _EXITS:
                return object.__getattribute__(proxy, name)
            if is_predicate(name):
                return predicate_of_object(remote, proxy, name)
            if name == "__signature__":
                return fetch_signature(ask, proxy)
            if steers_runner(name) or name == "__deepcopy__":
                raise AttributeError(name)
            if name in ("send", "throw") and type(proxy).__name__ in _STEPPED and not _is_sent_by_test(name):
                # Not as a call, since each of these ends in StopIteration.
                return functools.partial(remote.invoke, type(proxy), name, proxy)
            if name in ("__module__", "__qualname__"):
                return remote.aliases.restore(ask("get", proxy, name))
            if name in ARRAY_HOOKS:
                require_array_hook(remote, type(proxy), name)
            member = specials.special_of(type(proxy), name)
            if type(member) is _Member and member.is_method and only_calls(sys._getframe(1)):
                return functools.partial(call_method, proxy, name)
            return ask("get", proxy, name)

        def call_method(proxy: Any, name: str, /, *args: Any, **kwargs: Any) -> Any:
            if len(args) == 1 and issubclass(type(args[0]), type) and not kwargs:
                return self._decorators.call(ask("get", proxy, name), args[0], sys._getframe(1))
            return ask("call_method", proxy, name, *(flatten(args, kwargs) if kwargs else (None, *args)))

        def reduce(proxy: Any, protocol: int) -> tuple[Any, ...]:
            caller = sys._getframe(1)
            if caller.f_globals.get("__name__") == "copy":
                if caller.f_code.co_name == "deepcopy":
                    return functools.partial(remote.deep_copies.of_proxy, proxy, caller.f_locals["memo"]), ()
                return (lambda: ask("call_named", "copy", "copy", None, proxy)), ()
            return sys.modules["pickle"].loads, (ask("call_named", "pickle", "dumps", None, proxy, protocol),)

        def names(proxy: Any) -> list[str]:
            return list(ask("call_named", "builtins", "dir", None, proxy))

        return {"__getattribute__": get, "__reduce_ex__": reduce, "__dir__": names}
