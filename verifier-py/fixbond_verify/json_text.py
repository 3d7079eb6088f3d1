"""Strict JSON: the standard library's parser, without its extensions and with limits."""

import json
import re
from typing import NoReturn, TypeAlias

from .errors import RefusalError

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"

MAX_DEPTH = 32
MAX_SAFE_INTEGER = 2**53 - 1

# The closing quote is optional, so a match never fails and never backtracks.
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?', re.DOTALL)
_BRACKET = re.compile(r"[\[\]{}]")


def parse_limited(text: str, what: str) -> Json:
    """Checks the depth, then the grammar, then the names, each over the whole text."""
    depth = 0
    for bracket in _BRACKET.findall(_STRING.sub("", text)):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_DEPTH:
            raise RefusalError("JSON_TOO_DEEP", f"{what} is nested more than {MAX_DEPTH} levels deep.")
    value, repeated = parse_unlimited(text, what)
    if repeated:
        raise RefusalError("JSON_DUPLICATE_KEY", f"{what} has an object that repeats the name {quote(repeated[0])}.")
    return value


def parse_unlimited(text: str, what: str) -> tuple[Json, list[str]]:
    """The value by RFC 8259, and the names that were repeated. Only a safe integer, written as one, becomes an int."""
    repeated: list[str] = []

    def collect(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        members: dict[str, Json] = {}
        for name, member in pairs:
            if name in members:
                repeated.append(name)
            members[name] = member
        return members

    decoder = json.JSONDecoder(object_pairs_hook=collect, parse_int=_integer, parse_constant=_refuse_constant)
    try:
        value: Json = decoder.decode(text)
    except ValueError as error:
        cause = error if text.strip() else "it is empty"
        raise RefusalError("JSON_INVALID", f"{what} is not JSON: {cause}.") from error
    return value, repeated


def quote(text: str) -> str:
    """Untrusted text for a message: short, and with nothing that a terminal would act on."""
    return json.dumps(text if len(text) <= 80 else text[:77] + "...")


def _integer(digits: str) -> int | float:
    # int() is quadratic in the number of digits, and refuses more than 4,300.
    number = float(digits)
    return int(number) if abs(number) <= MAX_SAFE_INTEGER else number


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a JSON value")
