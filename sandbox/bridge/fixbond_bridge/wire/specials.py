"""The special methods that cross, by what they mean."""

from collections.abc import Callable, Mapping
from typing import Any


def _dunders(names: str) -> frozenset[str]:
    return frozenset(f"__{name}__" for name in names.split())


_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor or"

EQUALITY = _dunders("eq ne")
ORDERING = _dunders("lt le gt ge")

#: Each method that takes a second operand, and the operator that it belongs to.
OPERATORS: dict[str, str] = {
    **dict.fromkeys(EQUALITY, "equality"),
    **dict.fromkeys(ORDERING, "ordering"),
    "__contains__": "membership",
    **{f"__{prefix}{name}__": name for name in _ARITHMETIC.split() for prefix in ("", "r", "i")},
}
IN_PLACE = frozenset(f"__i{name}__" for name in _ARITHMETIC.split())

DESCRIPTOR = _dunders("get set delete set_name")

#: Methods by which an object speaks only of itself.
PLAIN = _dunders(
    "call repr str bytes format hash bool len length_hint iter next reversed getitem setitem delitem missing "
    "enter exit await aiter anext aenter aexit int float complex index neg pos abs invert round trunc floor ceil fspath"
)

FORWARDED = frozenset(OPERATORS) | DESCRIPTOR | PLAIN


def is_dunder(name: str) -> bool:
    return name[:2] == name[-2:] == "__"


#: A class's own `__dict__`, whatever its metaclass would give for that.
members_of: Callable[[type], Mapping[str, Any]] = vars(type)["__dict__"].__get__


def special_of(cls: type, name: str) -> object:
    """Look a method up as the interpreter does for an operator: on the class alone. Return None if it has none."""
    for base in cls.__mro__:
        members = members_of(base)
        if name in members:
            return members[name]
    return None
