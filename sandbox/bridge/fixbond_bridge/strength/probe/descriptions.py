"""Values as text that is the same in every process, and no finer than `==`."""

import hashlib
import math
from typing import Any

_MOST_ITEMS = 100
_MOST_DEPTH = 5
_MOST_CHARACTERS = 200
_LONGEST_LITERAL = 2000


def describe(value: object) -> str:
    try:
        text = _text(value, 0)
    except Exception:
        return f"<{type(value).__name__}>"
    # A lone surrogate could be neither hashed nor sealed.
    data = text.encode(errors="backslashreplace")
    if len(text) <= _MOST_CHARACTERS:
        return data.decode()
    return f"{data.decode()[:_MOST_CHARACTERS]}… (#{hashlib.sha256(data).hexdigest()[:6]})"


def _text(value: Any, depth: int) -> str:
    kind = type(value)
    if kind is float:
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else f"{value:.12g}"
    if kind in (list, tuple, set, frozenset, dict):
        if depth == _MOST_DEPTH or len(value) > _MOST_ITEMS:
            return f"<{kind.__name__} of {len(value)}>"
        if kind is dict:
            items = [f"{_text(key, depth + 1)}: {_text(item, depth + 1)}" for key, item in value.items()]
        else:
            items = [_text(item, depth + 1) for item in value]
        if kind is tuple:
            return f"({', '.join(items)}{',' * (len(items) == 1)})"
        return f"[{', '.join(items)}]" if kind is list else f"{{{', '.join(sorted(items))}}}"
    if hasattr(kind, "__next__"):
        return "<iterator>"
    text = repr(value)
    if kind in (str, bytes) or " at 0x" not in text:
        return text
    return f"<{' '.join(filter(None, [kind.__name__, own_text(value)]))}>"


def own_text(value: object) -> str | None:
    """Return `str(value)` if that tells it from others of its class."""
    try:
        text = str(value)
    except Exception:
        return None
    return text if " at 0x" not in text and len(text) <= _LONGEST_LITERAL else None


def literal(value: object) -> str | None:
    """Return source text for a small value of built-in types."""
    return text if _is_plain(value, 0) and len(text := ascii(value)) <= _LONGEST_LITERAL else None


def _is_plain(value: Any, depth: int) -> bool:
    kind = type(value)
    if kind in (list, tuple, set, dict):
        if depth == _MOST_DEPTH or len(value) > _MOST_ITEMS:
            return False
        return all(_is_plain(item, depth + 1) for item in (value.items() if kind is dict else value))
    if kind is int:
        return bool(value.bit_length() < _LONGEST_LITERAL)
    return value is None or kind in (bool, str, bytes) or (kind is float and math.isfinite(value))
