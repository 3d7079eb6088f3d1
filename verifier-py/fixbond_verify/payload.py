"""Parses signed bytes, which have exactly one allowed spelling."""

from .canonical import canonicalize
from .errors import RefusalError
from .json_text import Json, parse_limited


def parse_payload(payload: bytes, what: str) -> Json:
    try:
        value = parse_limited(payload.decode(), what)
        if _has_float(value):
            raise RefusalError("PAYLOAD_NOT_CANONICAL", f"{what} has a number that is not a plain, safe integer.")
        if canonicalize(value) != payload:
            raise RefusalError("PAYLOAD_NOT_CANONICAL", f"{what} is not in RFC 8785 form.")
    except UnicodeError as error:
        raise RefusalError("PAYLOAD_NOT_CANONICAL", f"{what} is not well-formed Unicode in UTF-8.") from error
    except RefusalError as error:
        raise RefusalError("PAYLOAD_NOT_CANONICAL", str(error)) from error
    return value


def _has_float(value: Json) -> bool:
    if isinstance(value, dict):
        return any(map(_has_float, value.values()))
    if isinstance(value, list):
        return any(map(_has_float, value))
    return isinstance(value, float)
