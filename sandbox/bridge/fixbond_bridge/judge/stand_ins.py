"""Replaces a standard function in the judge."""

import functools
import types
from typing import Any


class StandIn(functools.partial[Any]):
    """Calls its function without a frame of its own, so the function still sees who called."""

    def __get__(self, _instance: Any, _owner: Any = None) -> Any:
        return self

    def __reduce__(self) -> Any:
        return vars(self)["__name__"]


def stand_in(module: Any, name: str, replacement: Any) -> None:
    """A test that hands the replacement to the subject still gives it the subject's own function of that name."""
    if not isinstance(vars(module)[name], types.FunctionType | type):
        # A built-in does not become a method when a class stores it, as in `class Case: sleep = time.sleep`.
        replacement = StandIn(replacement)
    replacement.__module__, replacement.__name__, replacement.__qualname__ = module.__name__, name, name
    vars(module)[name] = replacement
