"""One spelling for plain values, so that both sides can compare states as text."""

from typing import Any

from .values import VALUE_BY_TYPE

_NOT_LEAVES = (tuple, frozenset, slice)


def leaf_text(value: Any) -> str | None:
    """Return the text of a value that holds no others, the same for equal numbers. Return None for anything else."""
    kind = type(value)
    if kind in (int, bool) or (kind is float and value.is_integer()):
        return hex(int(value))
    if value is None or (kind in VALUE_BY_TYPE and kind not in _NOT_LEAVES):
        return repr(value)
    return None
