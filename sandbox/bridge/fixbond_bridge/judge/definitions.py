"""What the subject is told of a test's function, and of the module that defines it. None of it names a test."""

import builtins
import inspect
import re
import sys
import types
import typing
from typing import Any

from ..wire.calls import Signature, describe_signature
from ..wire.leaves import leaf_text
from ..wire.specials import members_of
from .library_names import LibraryNames
from .remote import Remote
from .test_code import steers_runner

_KINDS = {inspect.CO_COROUTINE: "coroutine", inspect.CO_GENERATOR: "generator", inspect.CO_ASYNC_GENERATOR: "stream"}
_WORD = re.compile(r"[^\W\d]\w*")
_typing: Any = typing
_ALIASES = (types.GenericAlias, _typing._GenericAlias)


def alias_parts(value: Any) -> tuple[Any, Any] | None:
    """Return the origin and arguments of a type such as `list[int]`. The origin of `int | None` is None."""
    cls = type(value)
    if cls is types.UnionType:
        return None, value.__args__
    if cls is types.GenericAlias:
        return value.__origin__, value.__args__
    if cls is typing.ForwardRef:
        return typing.ForwardRef, value.__forward_arg__
    return value.__reduce__()[1] if issubclass(cls, _ALIASES) and cls.__module__ == "typing" else None


def _is_wrapper(function: types.FunctionType) -> bool:
    return "__wrapped__" in vars(function) or "__signature__" in vars(function)


def _tags_of(function: types.FunctionType) -> tuple[tuple[str, Any], ...]:
    """Return the plain values that a test has put on a function. One that `autospec` made holds a mock's record."""
    names = vars(function)
    if not names or "assert_called_with" in names:
        return ()
    return tuple(
        (name, value)
        for name, value in list(names.items())
        if not name.startswith("_") and leaf_text(value) is not None and not steers_runner(name)
    )


class Definitions:
    def __init__(self, remote: Remote, names: LibraryNames) -> None:
        self._aliases, self._is_proxy, self._names = remote.aliases, remote.holds, names

    def home(self, definition: Any) -> tuple[str, bool]:
        """Return the alias of a function's or class's module, and whether pickle would find it there."""
        name = definition.__module__
        module = sys.modules.get(name) if type(name) is str else None
        names: Any = {} if module is None or self._is_proxy(module) else vars(module)
        if isinstance(definition, type):
            # `__set_name__` is given a class before the class has been bound to its name.
            unbound = definition if definition.__qualname__ == definition.__name__ else None
            return self._aliases.of(name), names.get(definition.__name__, unbound) is definition
        *scopes, last = definition.__qualname__.split(".")
        for scope in scopes:
            names = members_of(names[scope]) if issubclass(type(names.get(scope)), type) else {}
        found = names.get(last)
        return self._aliases.of(name), (found.__func__ if type(found) is staticmethod else found) is definition

    def signature(self, function: Any) -> Signature:
        parameters, annotations = describe_signature(function, reveal_defaults=False)
        return parameters, tuple((name, hint) for name, hint in annotations if self._is_public_hint(hint, whole=True))

    def qualname(self, function: types.FunctionType) -> str:
        name = function.__qualname__
        if name != getattr(function.__code__, "co_qualname", name) and not (_is_wrapper(function) or "<" in name):
            # The test has chosen it.
            return name
        return self._aliases.qualname(name) if name.endswith(f".{function.__name__}") else function.__name__

    def describe_function(self, function: types.FunctionType) -> tuple[Any, ...]:
        code = function.__code__
        try:
            signature = self.signature(function)
        except (TypeError, ValueError):
            signature = None
        return (
            (function.__name__, self.qualname(function), function.__doc__),
            self.home(function),
            _tags_of(function),
            signature,
            next((kind for flag, kind in _KINDS.items() if code.co_flags & flag), "plain"),
            _is_wrapper(function),
        )

    def _is_public_hint(self, hint: Any, *, whole: bool = False) -> bool:
        """An annotation must not hand over a class or an object that the test did not pass."""
        if type(hint) is str:
            # The subject could not look up any other name.
            return not whole or all(hasattr(builtins, word) for word in _WORD.findall(hint))
        if hint is None or hint is ... or type(hint) in (int, bool) or self._is_proxy(hint) or self._names.of(hint):
            return True
        parts = hint if type(hint) in (tuple, list) else None if type(hint) is typing.ForwardRef else alias_parts(hint)
        return parts is not None and all(map(self._is_public_hint, parts))
