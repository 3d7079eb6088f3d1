"""The event stream to the host: one JSON object on each line."""

import json
import os
import threading
from typing import Any

from ..places import EVENT_DESCRIPTOR

# Bound now, because tests patch standard modules.
_encode, _write = json.JSONEncoder().encode, os.write
_lock = threading.RLock()


def emit(event: str, **fields: Any) -> None:
    rest = memoryview(f"{_encode({'event': event, **fields})}\n".encode())
    with _lock:
        while rest:
            rest = rest[_write(EVENT_DESCRIPTOR, rest) :]
