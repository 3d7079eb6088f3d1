"""The immutable types that are copied. The table is closed, and matches exact types only."""

import datetime
import decimal
import fractions
import pathlib
import re
import uuid
import zoneinfo
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .errors import Malformed


class Value(NamedTuple):
    tag: str
    kind: type
    #: Reads through the type's own descriptors, so it gives a subclass's true content.
    parts: Callable[[Any], Sequence[Any]]
    #: Takes the class to make, which is `kind` or a mirror of a subclass, and then the parts.
    build: Callable[..., Any]
    #: The exact types that each part may have. Empty when the parts can be anything.
    shape: tuple[tuple[type, ...], ...] = ()
    #: Whether a subclass's instances carry this content to the other side.
    subclassable: bool = False

    def make(self, cls: type, parts: Sequence[Any]) -> Any:
        if self.shape and not (
            len(parts) == len(self.shape) and all(not s or type(p) in s for p, s in zip(parts, self.shape, strict=True))
        ):
            raise Malformed(f"a {self.tag} has the wrong parts")
        return self.build(cls, *parts)


def _fields(kind: type, *names: str) -> Callable[[Any], list[Any]]:
    readers = [getattr(kind, name).__get__ for name in names]
    return lambda value: [read(value) for read in readers]


def _new(kind: Any) -> Callable[..., Any]:
    return kind.__new__  # type: ignore[no-any-return]


def _collect(kind: Any) -> Callable[..., Any]:
    return lambda cls, *items: kind.__new__(cls, items)


def _with_fold(kind: Any) -> Callable[..., Any]:
    return lambda cls, *parts: kind.__new__(cls, *parts[:-1], fold=parts[-1])


def _text(tag: str, kind: type) -> Value:
    return Value(tag, kind, lambda value: [str(value)], lambda cls, text: cls(text), (_STR,))


def _constant(tag: str, value: object) -> Value:
    return Value(tag, type(value), lambda _: [], lambda _: value)


_INT, _STR, _FLOAT = (int,), (str,), (float,)
_ANY: tuple[type, ...] = ()
_DATE = ("year", "month", "day")
_TIME = ("hour", "minute", "second", "microsecond", "tzinfo", "fold")
_TIME_SHAPE = (_INT, _INT, _INT, _INT, _ANY, _INT)

# The types stay inside this table, out of reach of time-freezing libraries, which swap them in module globals.
_TABLE = [
    Value("int", int, lambda v: [int.__format__(v, "x")], lambda c, text: int.__new__(c, text, 16), (_STR,), True),
    Value("float", float, lambda v: [float.__float__(v)], _new(float), (_FLOAT,), True),
    Value("str", str, lambda v: [str.__str__(v)], _new(str), (_STR,), True),
    Value("complex", complex, _fields(complex, "real", "imag"), _new(complex), (_FLOAT, _FLOAT), True),
    Value(
        "bytes", bytes, lambda v: [bytes.decode(v, "latin-1")], lambda c, t: _new(bytes)(c, t, "latin-1"), (_STR,), True
    ),
    Value("tuple", tuple, lambda v: list(tuple.__iter__(v)), _collect(tuple), (), True),
    Value("frozenset", frozenset, lambda v: list(frozenset.__iter__(v)), _collect(frozenset), (), True),
    Value("decimal", decimal.Decimal, lambda v: [decimal.Decimal.__str__(v)], _new(decimal.Decimal), (_STR,), True),
    Value(
        "datetime",
        datetime.datetime,
        _fields(datetime.datetime, *_DATE, *_TIME),
        _with_fold(datetime.datetime),
        (_INT, _INT, _INT, *_TIME_SHAPE),
        True,
    ),
    Value("date", datetime.date, _fields(datetime.date, *_DATE), _new(datetime.date), (_INT,) * 3, True),
    Value("time", datetime.time, _fields(datetime.time, *_TIME), _with_fold(datetime.time), _TIME_SHAPE, True),
    Value(
        "timedelta",
        datetime.timedelta,
        _fields(datetime.timedelta, "days", "seconds", "microseconds"),
        _new(datetime.timedelta),
        (_INT,) * 3,
        True,
    ),
    Value("timezone", datetime.timezone, lambda v: v.__getinitargs__(), _new(datetime.timezone)),
    Value("zone", zoneinfo.ZoneInfo, lambda v: [v.key], lambda c, key: c(key), (_STR,)),
    Value("range", range, _fields(range, "start", "stop", "step"), _new(range), (_INT,) * 3),
    Value("slice", slice, _fields(slice, "start", "stop", "step"), _new(slice), (_ANY,) * 3),
    Value(
        "fraction", fractions.Fraction, lambda v: [v.numerator, v.denominator], _new(fractions.Fraction), (_INT,) * 2
    ),
    Value("pattern", re.Pattern, lambda v: [v.pattern, v.flags], lambda _, *p: re.compile(*p), ((str, bytes), _INT)),
    _text("uuid", uuid.UUID),
    _text("path", pathlib.PosixPath),
    _text("posix-path", pathlib.PurePosixPath),
    _text("windows-path", pathlib.PureWindowsPath),
    _constant("ellipsis", ...),
    _constant("not-implemented", NotImplemented),
]

VALUE_BY_TYPE = {value.kind: value for value in _TABLE}
VALUE_BY_TAG = {value.tag: value for value in _TABLE}


def value_beneath(cls: type) -> Value | None:
    """Return the copied type that a subclass's instances hold, if any."""
    for base in cls.__mro__:
        value = VALUE_BY_TYPE.get(base)
        if value is not None and value.subclassable:
            return value
    return None


def frozen_time_value(cls: type) -> Value | None:
    """freezegun's dates stand in for the standard ones, so they are copied as those."""
    return value_beneath(cls) if cls.__module__ == "freezegun.api" else None
