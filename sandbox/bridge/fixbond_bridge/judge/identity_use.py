"""Tells from a test's source whether it looks at the identity of values. A wrong yes costs only time."""

import functools
import linecache
import re
import types
from typing import Any

_COMMENT = re.compile(r'(?s)""".*?"""|#[^\n]*')
_IDENTITY = re.compile(r"\bis\b(?!\s+(not\s+)?(None|True|False)\b)|\bassertIs(Not)?\(|\bid\b|\bis_(not)?\b")
_ADDRESS = re.compile(r"(?<![\w.])id\(")
_MAX_WRAPPERS = 20


def observes_identity(item: Any) -> bool:
    return _matches(item, _IDENTITY)


def takes_addresses(item: Any) -> bool:
    return _matches(item, _ADDRESS)


def _matches(item: Any, pattern: re.Pattern[str]) -> bool:
    function = getattr(item, "function", None)
    for _ in range(_MAX_WRAPPERS):
        if type(function) is not types.FunctionType:
            return False
        names = vars(function)
        inner = getattr(names.get("hypothesis"), "inner_test", None) or names.get("__wrapped__")
        if inner is None:
            return _source_matches(function.__code__.co_filename, function.__code__, pattern)
        function = inner
    return False


@functools.cache
def _source_matches(path: str, code: types.CodeType, pattern: re.Pattern[str]) -> bool:
    last = max((line for _, _, line in code.co_lines() if line), default=0)
    source = "".join(linecache.getlines(path)[code.co_firstlineno - 1 : last])
    return pattern.search(_COMMENT.sub("", source)) is not None
