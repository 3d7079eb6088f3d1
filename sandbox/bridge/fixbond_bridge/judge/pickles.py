"""The judge loads only pickles that it made itself. All others are opaque bytes for the subject."""

import hashlib
import pickle
import pickletools
import sys
import threading
import types
from collections.abc import Callable, Iterator
from typing import Any

from ..wire.calls import flatten
from ..wire.specials import members_of
from .judge import Judge
from .module_proxy import own_names
from .stand_ins import stand_in
from .test_code import TestCode


def _places_of(tests: TestCode, proxy: Any) -> Iterator[tuple[str, str]]:
    """Yield the module and the qualified name of each global or class member of the tests' that holds a proxy."""
    for module_name, module in list(sys.modules.items()):
        if not (issubclass(type(module), types.ModuleType) and own_names(module).get("__file__") in tests.files):
            continue
        scopes: list[tuple[str, Any]] = [("", own_names(module))]
        for scope, members in scopes:
            for name, member in list(members.items()):
                if (member.__func__ if type(member) is staticmethod else member) is proxy:
                    yield module_name, f"{scope}{name}"
                elif issubclass(type(member), type) and member.__qualname__ == f"{scope}{name}":
                    scopes.append((f"{scope}{name}.", members_of(member)))


def _dumps_in_subject(judge: Judge, proxy: Any, flat: tuple[Any, ...]) -> Any:
    try:
        return judge.ask("call_named", "pickle", "dumps", *flat)
    except Exception:
        # What a decorator has returned is pickled by the name that it has in the test's module.
        places = list(_places_of(judge.tests, proxy))
        if not places:
            raise
    aliases = judge.proxies.remote.aliases
    for module, qualname in places:
        judge.ask("settle", aliases.of(module), aliases.qualname(qualname), proxy)
    return judge.ask("call_named", "pickle", "dumps", *flat)


def guard_pickles(judge: Judge) -> Callable[[], bool]:
    """Replace pickle's functions, and return a check of whether this thread is loading one of the judge's own."""
    plain_dumps, plain_loads = pickle.dumps, pickle.loads
    own: set[bytes] = set()
    state = threading.local()

    def dumps(obj: Any, *args: Any, **kwargs: Any) -> Any:
        if judge.proxies.holds(obj):
            return _dumps_in_subject(judge, obj, flatten((obj, *args), kwargs))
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
