"""A message is the JSON array `[kind, serial, head, nodes, trailer]`.

The head is a request's operation, or where an exception was raised. The trailer is empty, or holds notices, which need
no answer, then changes to containers, then the numbers of dropped links.
"""

import json
from typing import Any

ASK, RETURN, RAISE, RETURN_ARGUMENT = range(4)

Message = list[Any]

# What `dumps` and `loads` come down to. They set these up anew for each text, which costs more than a small one does.
_json: Any = json
_encode = _json.encoder.c_make_encoder(None, None, _json.encoder.encode_basestring, None, ":", ",", False, False, True)
_scan = _json.JSONDecoder().scan_once


def dump_message(message: Message) -> bytes:
    return "".join(_encode(message, 0)).encode("utf-8", "surrogatepass")


def parse_message(frame: bytes) -> Message | None:
    """Return None for a frame that holds anything but one message."""
    try:
        text = frame.decode("utf-8", "surrogatepass")
        message, end = _scan(text, 0)
        kind, serial, head, nodes, trailer = message
    except (ValueError, TypeError, StopIteration, RecursionError):
        return None
    fits = type(kind) is int is type(serial) and type(head) is str and type(nodes) is list is type(trailer)
    return message if fits and end == len(text) else None
