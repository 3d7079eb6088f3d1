"""The names by which the subject finds its own copy of a library's module, class, function or constant."""

import contextlib
import operator
import sys
import types
from collections.abc import Callable
from typing import Any

from ..wire.standard_classes import HARMLESS
from .stand_ins import StandIn
from .test_code import TestCode, is_runner_module
from .twins import steers

Name = tuple[Any, str]

_IN_TYPES = {types.FunctionType: "FunctionType", types.GeneratorType: "GeneratorType"}
_STANDARD = {id(cls): name for name, cls in HARMLESS.items()}


class LibraryNames:
    def __init__(self, tests: TestCode, is_proxy: Callable[[Any], bool]) -> None:
        self._tests, self._is_proxy = tests, is_proxy
        self._constants: dict[str, dict[int, str]] = {}

    def of(self, value: Any) -> Name | None:
        """Return a module's name and a path within it, if they lead back to this very value."""
        # A test may have put its own subclass in the place of `datetime.datetime`.
        if id(value) in _STANDARD:
            return _STANDARD[id(value)]
        module, path = self._likely_name(value) or (None, "")
        if module is None or self._tests.owns_module(module) or is_runner_module(module):
            return None
        found = sys.modules[module]
        with contextlib.suppress(AttributeError):
            if (module, path) == ("builtins", "isinstance"):
                return module, path
            if not self._is_proxy(found) and (operator.attrgetter(path)(found) if path else found) is value:
                return module, path
        return None

    def _likely_name(self, value: Any) -> Name | None:
        cls = type(value)
        if issubclass(cls, types.ModuleType):
            return vars(value).get("__name__"), ""
        if issubclass(cls, type):
            if issubclass(value, BaseException) and value is not KeyboardInterrupt and steers(value):
                return None
            return ("types", _IN_TYPES[value]) if value in _IN_TYPES else (value.__module__, value.__qualname__)
        if cls in (types.FunctionType, types.BuiltinFunctionType, StandIn):
            return value.__module__, value.__qualname__
        if cls is types.MethodType:
            # Such as `random.choice`, which its module exports already bound.
            return type(value.__self__).__module__, getattr(value, "__name__", "?")
        if cls in (types.MethodDescriptorType, types.WrapperDescriptorType):
            return value.__objclass__.__module__, value.__qualname__
        # Such as `dataclasses.MISSING` or `os.environ`, which live beside their class.
        home = str(cls.__module__)
        if home not in self._constants:
            module = sys.modules.get(home)
            members = {} if self._is_proxy(module) else getattr(module, "__dict__", {})
            self._constants[home] = {id(member): name for name, member in list(members.items())}
        name = self._constants[home].get(id(value))
        return None if name is None else (home, name)
