"""Values near one that a test uses. They keep its type, so most are inputs that the code is meant to take."""

import datetime
import re
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import Any

_MOST = 60
_MOST_PARTS = 8


def variants(value: object) -> list[Any]:
    """The gentlest come first."""
    found: list[Any] = []
    for one in islice(_near(value, 0), _MOST):
        if not any(_same(one, other) for other in (value, *found)):
            found.append(one)
    return found


def _same(one: object, other: object) -> bool:
    try:
        return bool(one == other)
    except Exception:
        return False


def in_turns(rows: Iterable[Iterable[Any]]) -> Iterator[Any]:
    nothing = object()
    return (one for turn in zip_longest(*rows, fillvalue=nothing) for one in turn if one is not nothing)


def _near(value: Any, depth: int) -> Iterator[Any]:
    kind = type(value)
    if kind is bool:
        yield not value
    elif kind is int:
        yield from (value + 1, value - 1, value * 2, value // 2, -value, 0, 1, 2, value * 10, value * 1000)
    elif kind is float:
        yield from (value + 1, value - 1, value + 0.5, value * 2, value / 2, -value, 0.0, value * 1000)
    elif kind is str:
        yield from _near_text(value)
    elif kind is bytes:
        yield from (text.encode("latin-1", "replace") for text in _near_text(value.decode("latin-1")))
    elif kind in (datetime.date, datetime.datetime, datetime.timedelta):
        yield from _near_time(value)
    elif kind in (list, tuple) and depth < 3:
        yield from map(kind, _near_items(list(value), depth))
    elif kind is dict and depth < 3:
        yield from in_turns(_with_other_value(value, key, depth) for key in islice(value, _MOST_PARTS))


def _near_text(text: str) -> Iterator[str]:
    words = list(islice(re.finditer(r"[0-9]{1,30}|[^\W\d]+", text), 3 * _MOST_PARTS))
    whole = [text.upper(), text.lower(), text[:-1], text[1:], text + text, f" {text} ", ""]
    return in_turns([in_turns(_with_other_word(text, word) for word in words), whole])


def _with_other_word(text: str, word: re.Match[str]) -> Iterator[str]:
    old = word[0]
    if old.isdecimal():
        others = [str(abs(number)) for number in _near(int(old), 0)]
    else:
        # Capitals among other words are likely a keyword, without which the text would be nonsense.
        others = [old.lower()] if old.isupper() and " " in text else [old + "x", old.swapcase(), ""]
    for new in others:
        yield text[: word.start()] + new + text[word.end() :]


def _near_time(value: Any) -> Iterator[Any]:
    for days in (1, -1, 0.5, 31, -200, 366):
        try:
            yield value + datetime.timedelta(days)
        except OverflowError:
            continue


def _near_items(items: list[Any], depth: int) -> Iterator[list[Any]]:
    whole = [items + items[:1], items[:-1], items[1:], items[::-1], items[:1], []] if items else [[1], [[]]]
    return in_turns([*(_with_other_item(items, at, depth) for at in range(min(len(items), _MOST_PARTS))), whole])


def _with_other_item(items: list[Any], at: int, depth: int) -> Iterator[list[Any]]:
    return ([*items[:at], one, *items[at + 1 :]] for one in _near(items[at], depth + 1))


def _with_other_value(mapping: dict[Any, Any], key: object, depth: int) -> Iterator[dict[Any, Any]]:
    yield from ({**mapping, key: one} for one in _near(mapping[key], depth + 1))
    yield {other: value for other, value in mapping.items() if other is not key}
