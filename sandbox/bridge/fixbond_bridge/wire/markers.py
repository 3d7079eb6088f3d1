"""The closed table of standard objects that mean something by their identity. Each side uses its own."""

import importlib
import sys
from typing import Any

_MARKERS = (
    ("asyncio.coroutines", "_is_coroutine"),
    ("inspect", "_is_coroutine_marker"),
    ("inspect", "_is_coroutine_mark"),
    ("dataclasses", "MISSING"),
    ("dataclasses", "_FIELD"),
)
_KINDS = ("object", "_MISSING_TYPE", "_FIELD_BASE")


def marker_number(value: Any) -> int | None:
    if type(value).__name__ in _KINDS:
        for number, (module, name) in enumerate(_MARKERS):
            if getattr(sys.modules.get(module), name, None) is value:
                return number
    return None


def marker(number: int) -> Any:
    module, name = _MARKERS[number]
    return getattr(importlib.import_module(module), name)
