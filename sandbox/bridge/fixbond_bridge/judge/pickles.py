"""The judge loads only pickles that it made itself. All others are opaque bytes for the subject."""

import hashlib
import pickle
import pickletools
import threading
from collections.abc import Callable
from typing import Any

from ..wire.calls import flatten
from .judge import Judge
from .stand_ins import stand_in


def guard_pickles(judge: Judge) -> Callable[[], bool]:
    """Replace pickle's functions, and return a check of whether this thread is loading one of the judge's own."""
    plain_dumps, plain_loads = pickle.dumps, pickle.loads
    own: set[bytes] = set()
    state = threading.local()

    def dumps(obj: Any, *args: Any, **kwargs: Any) -> Any:
        if judge.proxies.holds(obj):
            return judge.ask("call_named", "pickle", "dumps", *flatten((obj, *args), kwargs))
        data = plain_dumps(obj, *args, **kwargs)
        own.add(hashlib.sha256(data).digest())
        return data

    def loads(data: Any, /, **kwargs: Any) -> Any:
        data = bytes(memoryview(data))
        if hashlib.sha256(data).digest() not in own:
            return judge.ask("call_named", "pickle", "loads", *flatten((data,), kwargs))
        before, state.loading = getattr(state, "loading", False), True
        try:
            return plain_loads(data, **kwargs)
        finally:
            state.loading = before

    def dump(obj: Any, file: Any, *args: Any, **kwargs: Any) -> None:
        file.write(dumps(obj, *args, **kwargs))

    def load(file: Any, **kwargs: Any) -> Any:
        start = file.tell()
        if not file.read(1):
            raise EOFError("Ran out of input")
        file.seek(start)
        # Listing the opcodes finds the end without running any.
        for _ in pickletools.genops(file):
            pass
        size = file.tell() - start
        file.seek(start)
        return loads(file.read(size), **kwargs)

    for function in (dumps, loads, dump, load):
        stand_in(pickle, function.__name__, function)
    return lambda: getattr(state, "loading", False)
