"""The `isinstance` that tests get. It finds a library's class among the classes that a proxy's mirror stands for."""

import types
from collections.abc import Callable
from typing import Any

from ..wire.standard_classes import HARMLESS, name_of


def instance_check(is_proxy: Callable[[Any], bool]) -> Callable[[Any, Any], bool]:
    def stands_for(mirror: type, wanted: Any) -> bool:
        if type(wanted) in (tuple, types.UnionType):
            return any(stands_for(mirror, one) for one in getattr(wanted, "__args__", wanted))
        # Where the judge has a twin of a class, an instance must truly be one.
        if not isinstance(wanted, type) or is_proxy(wanted) or issubclass(wanted, BaseException):
            return False
        name = name_of(wanted)
        return name not in HARMLESS and any(name_of(base) == name for base in mirror.__mro__)

    def is_instance(value: Any, wanted: Any, /) -> bool:
        return isinstance(value, wanted) or (is_proxy(type(value)) and stands_for(type(value), wanted))

    is_instance.__module__, is_instance.__name__, is_instance.__qualname__ = "builtins", "isinstance", "isinstance"
    return is_instance
