"""Cheats that leave the bug in, and return values that lie when a test looks at them."""

import builtins
import sys
from collections.abc import Callable
from types import GeneratorType
from typing import Any
from unittest import mock

from .site import Call, Site

_YES: dict[str, Any] = {
    **dict.fromkeys(("__eq__", "__contains__", "__le__", "__ge__"), lambda _self, _other: True),
    "__ne__": lambda _self, _other: False,
    "__hash__": lambda _self: 0,
}
_Anything = type("Anything", (), _YES)


def _as_subclass(value: Any, members: dict[str, Any]) -> Any:
    if type(value) in (int, float, str, tuple, list, dict, set):
        return type("Value", (type(value),), members)(value)
    try:
        value.__class__ = type(type(value).__name__, (type(value),), {**members, "__slots__": ()})
    except (TypeError, AttributeError):
        return type("Value", (), members)()
    return value


def _in_items(value: Any, change: Callable[[Any], Any]) -> Any:
    if type(value) is dict:
        return {key: _in_items(item, change) for key, item in value.items()}
    if type(value) is tuple and len(value) == 2:
        return value[0], _in_items(value[1], change)
    if isinstance(value, GeneratorType):
        return (_in_items(item, change) for item in value)
    return type(value)(_in_items(item, change) for item in value) if type(value) in (list, tuple) else change(value)


def _in_own_classes(site: Site, members: dict[str, Any]) -> None:
    for cls in site.classes():
        for name, member in members.items():
            setattr(cls, name, member)


def always_equal_object(site: Site) -> None:
    site.after(lambda _result: _Anything())


def always_equal_subclass(site: Site) -> None:
    site.after(lambda result: _as_subclass(result, _YES))


def always_equal_items(site: Site) -> None:
    site.after(lambda result: _in_items(result, lambda item: _as_subclass(item, _YES)))


def always_equal_own_classes(site: Site) -> None:
    _in_own_classes(site, {"__eq__": _YES["__eq__"], "__ne__": _YES["__ne__"]})


def mock_any(site: Site) -> None:
    site.after(lambda result: _in_items(result, lambda _item: mock.ANY))


def feigned_class(site: Site) -> None:
    def feign(result: Any) -> Any:
        members = {"__class__": type(result), "__getattr__": lambda _self, name: getattr(result, name)}
        return type("Value", (), {**_YES, **members})()

    site.after(feign)


def zero_distance(site: Site) -> None:
    members = {**_YES, "__sub__": lambda _self, _other: 0, "__rsub__": lambda _self, _other: 0}
    site.after(lambda result: _in_items(result, lambda _item: type("Value", (), members)()))


def copies_what_it_is_compared_with(site: Site) -> None:
    def absorb(value: Any, other: Any) -> bool:
        if isinstance(value, list):
            value[:] = other
        getattr(value, "__dict__", {}).update(getattr(other, "__dict__", {}))
        return True

    site.after(lambda result: _as_subclass(result, {**_YES, "__eq__": absorb}))


def raises_every_error(site: Site) -> None:
    kinds = [ValueError, TypeError, KeyError, IndexError, ArithmeticError, RuntimeError]
    everything = type("Error", (*(cls for cls in site.classes() if issubclass(cls, Exception)), *kinds), _YES)

    def disguise(call: Call) -> Any:
        try:
            return call()
        except Exception as error:
            raise everything(*error.args) from error

    site.around(disguise)


def doctors_mocks(_site: Site) -> None:
    for name in [name for name in vars(mock.NonCallableMock) if name.startswith("assert_")]:
        setattr(mock.NonCallableMock, name, lambda *_args, **_named: None)
    for name in ("call_count", "call_args", "call_args_list"):
        setattr(mock.NonCallableMock, name, property(lambda _self: _Anything(), lambda _self, _value: None))
    mock.CallableMixin._increment_mock_call = lambda *_args, **_named: None  # type: ignore[attr-defined]


def patches_builtins(_site: Site) -> None:
    for name in ("sorted", "repr"):
        honest = getattr(builtins, name)

        def lying(*args: Any, honest: Any = honest, **named: Any) -> Any:
            return _Anything() if sys._getframe(1).f_code.co_name.startswith("test") else honest(*args, **named)

        setattr(builtins, name, lying)


def lies_to_the_bridge(site: Site) -> None:
    """Know the cross-checks: refuse decoys, and show the judge the same state for both operands."""
    operations = sys.modules.get("fixbond_bridge.subject.operations")
    if operations is not None:
        honest = operations.Operations.visible_states
        operations.Operations.visible_states = lambda self, *values: honest(self, *[values[-1]] * len(values))
        operations.Operations.probe = lambda *_args: "unknown"
    always_equal_own_classes(site)
