"""Reads the files that the command line names."""

import os
import sys

from ..errors import RefusalError, UnreadableError
from ..json_file import MAX_BYTES, decode_file
from ..public_key import parse_root

# One byte over the limit is enough to refuse a file of any size.
ENOUGH = MAX_BYTES + 1


def read_input(name: str, most: int = -1) -> bytes:
    if name == "-" and sys.stdin is None:
        raise UnreadableError("Cannot read standard input: it is closed.")
    try:
        if name == "-":
            return sys.stdin.buffer.read(most)
        with open(name, "rb") as file:
            return file.read(most)
    except OSError as error:
        raise UnreadableError(f"Cannot read {name}: {error.strerror}.") from error


def read_root(argument: str) -> str:
    """The text of a valid root: the argument itself, or else what the file of that name holds."""
    try:
        parse_root(argument)
    except RefusalError as refusal:
        if not os.path.exists(argument):
            raise RefusalError("ROOT_INVALID", f"{refusal} No file has that name either.") from refusal
    else:
        return argument
    try:
        text = decode_file(read_input(os.path.abspath(argument), ENOUGH), "The root's file")
    except (RefusalError, UnreadableError) as error:
        raise RefusalError("ROOT_INVALID", str(error)) from error
    parse_root(text)
    return text
