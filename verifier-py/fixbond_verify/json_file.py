"""Reads a receipt, a key list or errata, however an editor or a shell saved it."""

import re

from .errors import RefusalError
from .json_text import Json, parse_limited

MAX_BYTES = 1_048_576
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read_json_file(content: bytes | str, what: str, limit: int = MAX_BYTES) -> Json:
    return parse_limited(decode_file(content, what, limit), what)


def decode_file(content: bytes | str, what: str, limit: int = MAX_BYTES) -> str:
    # Text is judged as its UTF-8 form, in which a surrogate can only be replaced.
    data = _SURROGATE.sub("\ufffd", content[: limit + 1]).encode() if isinstance(content, str) else content
    if len(data) > limit:
        raise RefusalError("INPUT_TOO_LARGE", f"{what} has more than {limit:,} bytes.")
    encoding = _detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        message = f"{what} is not valid {encoding}: {error.reason} at byte {error.start}."
        raise RefusalError("ENCODING_INVALID", message) from error


def _detect_encoding(data: bytes) -> str:
    if data[:2] == b"\xfe\xff" or data[:1] == b"\0":
        return "UTF-16BE"
    if data[:2] == b"\xff\xfe" or data[1:2] == b"\0":
        return "UTF-16LE"
    return "UTF-8"
