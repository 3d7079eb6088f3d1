"""RFC 8785, the JSON Canonicalization Scheme."""

import json
import math
from decimal import Decimal

from .json_text import Json


def canonicalize(value: Json) -> bytes:
    """Raises ValueError for what has no canonical form: an unpaired surrogate, or an infinite number."""
    return _write(value).encode()


def _write(value: Json) -> str:
    if isinstance(value, dict):
        names = sorted(value, key=lambda name: name.encode("utf-16-be"))
        return "{" + ",".join(f"{_write(name)}:{_write(value[name])}" for name in names) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_write, value)) + "]"
    if isinstance(value, float):
        return _write_float(value)
    return json.dumps(value, ensure_ascii=False)


def _write_float(number: float) -> str:
    """Python picks the same shortest digits as ECMAScript, but turns to an exponent at other sizes."""
    if not math.isfinite(number):
        raise ValueError("a number is too large for a double")
    if number == 0:
        return "0"
    shortest = Decimal(repr(number))
    if 1e-6 <= abs(number) < 1e21:
        return f"{shortest:f}".removesuffix(".0")
    return f"{shortest:e}"
