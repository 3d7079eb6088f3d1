"""The allow-list: which attributes of a lent object the subject may read and write."""

import contextvars
import io
import types
from typing import Any

from ..wire import specials
from ..wire.containers import CONTAINER_BY_TYPE
from ..wire.standard_classes import ABSTRACT, Name, name_of
from .test_code import TestCode, is_runner_module

_STREAM = frozenset(
    {"read", "read1", "readall", "readinto", "readline", "readlines", "peek", "write", "writelines", "flush"}
    | {"seek", "tell", "truncate", "close", "closed", "getvalue", "readable", "writable", "seekable", "isatty"}
    | {"name", "mode", "encoding", "errors", "newlines", "line_buffering", "buffer"}
)
_RESUMABLE = frozenset({"send", "throw", "close"})
_NAMED: dict[type, frozenset[str]] = {
    io.IOBase: _STREAM,
    types.GeneratorType: _RESUMABLE,
    types.CoroutineType: _RESUMABLE,
    types.AsyncGeneratorType: frozenset({"asend", "athrow", "aclose"}),
    BaseException: frozenset({"args", "errno", "strerror", "filename", "code", "value"}),
}
_FUTURE = frozenset(
    {"done", "result", "exception", "set_result", "set_exception", "cancel", "cancelled", "cancelling", "uncancel"}
    | {"add_done_callback", "remove_done_callback", "get_loop", "_asyncio_future_blocking", "_make_cancelled_error"}
)
# The same, for classes that have no public name, or whose module need not be loaded.
_BY_NAME: dict[Name, frozenset[str]] = {
    **{("builtins", f"async_generator_{step}"): _RESUMABLE for step in ("asend", "athrow")},
    ("builtins", "coroutine_wrapper"): _RESUMABLE,
    ("_asyncio", "FutureIter"): _RESUMABLE,
    ("_asyncio", "Future"): _FUTURE,
    ("asyncio.events", "Handle"): frozenset({"cancel", "cancelled", "when"}),
    ("gettext", "NullTranslations"): frozenset({"gettext", "ngettext", "pgettext", "npgettext", "info", "charset"}),
}
_STREAM_WRAPPERS = {("tempfile", "_TemporaryFileWrapper"), ("tempfile", "SpooledTemporaryFile")}
_NAMESPACES = {("argparse", "Namespace"), ("types", "SimpleNamespace")}

# Library classes whose whole public interface touches nothing but the object itself.
_PUBLIC = {
    *ABSTRACT,
    *map(name_of, CONTAINER_BY_TYPE),
    *(("builtins", name) for name in ("dict_keys", "dict_values", "dict_items", "mappingproxy")),
    *(("collections", name) for name in ("ChainMap", "UserDict", "UserList", "UserString")),
    *(("threading", name) for name in ("Event", "Condition", "Semaphore", "Barrier", "_RLock")),
    *(("asyncio.locks", name) for name in ("Event", "Lock", "Condition", "Semaphore", "BoundedSemaphore", "Barrier")),
    *(("asyncio.queues", name) for name in ("Queue", "LifoQueue", "PriorityQueue")),
    *(("_thread", name) for name in ("lock", "RLock")),
    *(("queue", name) for name in ("Queue", "LifoQueue", "PriorityQueue")),
    *(("weakref", name) for name in ("WeakValueDictionary", "WeakKeyDictionary")),
    ("_queue", "SimpleQueue"),
    ("_random", "Random"),
    ("random", "Random"),
    ("concurrent.futures._base", "Future"),
    ("dataclasses", "Field"),
    ("datetime", "tzinfo"),
    ("enum", "Enum"),
    ("functools", "partial"),
    ("re", "Match"),
    *_NAMESPACES,
}
_MOCKS = {("unittest.mock", "NonCallableMock"), ("mock.mock", "NonCallableMock")}
_LABELS = frozenset({"__name__", "__doc__"})
_NEVER = (types.FrameType, types.CodeType, types.CellType, types.TracebackType, types.ModuleType, contextvars.Context)


def _members(cls: type) -> Any:
    return type.__getattribute__(cls, "__dict__")


def is_mock(cls: type) -> bool:
    return any(name_of(base) in _MOCKS for base in cls.__mro__)


def is_future(cls: type) -> bool:
    return any(name_of(base) == ("_asyncio", "Future") for base in cls.__mro__)


class Allowed:
    def __init__(self, tests: TestCode) -> None:
        self._tests = tests

    def is_tests(self, cls: type) -> bool:
        return self._tests.owns_module(cls.__module__)

    def is_sealed(self, cls: type) -> bool:
        """Tell whether instances can only be passed around, and handed back."""
        return issubclass(cls, _NEVER) or (is_runner_module(str(cls.__module__)) and not self.is_tests(cls))

    def is_listed(self, cls: type) -> bool:
        """Tell whether the subject may use a library class's instances where they are, rather than a copy."""
        names = {name_of(base) for base in cls.__mro__ if name_of(base) not in ABSTRACT}
        by_value = {("enum", "Enum"), ("datetime", "tzinfo")}
        listed = _PUBLIC - by_value | _MOCKS | _STREAM_WRAPPERS | _BY_NAME.keys()
        return bool(names & listed) or issubclass(cls, tuple(_NAMED))

    def can_construct(self, cls: type) -> bool:
        """Tell whether the subject may call a class that it knows only as the type of an instance."""
        harmless = ("builtins", "abc", "typing", "enum", "datetime", "decimal")
        return self.is_tests(cls) and all(
            self.is_tests(base) or base.__module__ in harmless or name_of(base) in _PUBLIC for base in cls.__mro__
        )

    def can_read(self, target: Any, name: str) -> bool:
        cls = target if isinstance(target, type) else type(target)
        # `mro` would give the class and its bases as if the test had passed them.
        if self.is_sealed(cls) or (name == "mro" and cls is target):
            return False
        if name in _LABELS:
            return True
        if is_test_case(cls):
            return not name.startswith(("_", "test")) and self._is_own(target, cls, name)
        if is_mock(cls):
            # A mock's own interface holds the record that the test will check.
            return not (
                specials.is_dunder(name) or name.startswith(("_mock", "_spec", "assert")) or _is_mock_api(cls, name)
            )
        if self.is_tests(cls):
            return (
                (name == "__dict__" and cls is not target)
                or self._is_own(target, cls, name)
                or self._is_library(cls, name)
            )
        return self._is_library(cls, name)

    def can_write(self, target: Any, name: str) -> bool:
        cls = target if isinstance(target, type) else type(target)
        if is_future(cls):
            return cls is not target and name == "_asyncio_future_blocking"
        if is_test_case(cls):
            return cls is not target and self.can_read(target, name) and specials.special_of(cls, name) is None
        # A decorator copies these to whatever it wraps.
        return self.can_read(target, name) or (self.is_tests(cls) and name in ("__wrapped__", "__qualname__"))

    def _is_own(self, target: Any, cls: type, name: str) -> bool:
        """Tell whether the test's own code defines an attribute, or nothing does yet."""
        owner = next((base for base in cls.__mro__ if name in _members(base)), None)
        if owner is None:
            return not specials.is_dunder(name) or name in getattr(target, "__dict__", ())
        return self.is_tests(owner) and name not in ("__dict__", "__weakref__", "__module__")

    def _is_library(self, cls: type, name: str) -> bool:
        if any(name in _BY_NAME.get(name_of(base), ()) for base in cls.__mro__):
            return True
        if name.startswith("_"):
            is_field_kind = (*name_of(cls), name) == ("dataclasses", "Field", "_field_type")
            return is_field_kind or (name == "__dict__" and name_of(cls) in _NAMESPACES)
        if any(issubclass(cls, kind) and name in names for kind, names in _NAMED.items()):
            return True
        if name_of(cls) in _STREAM_WRAPPERS:
            return name in _STREAM
        owner = next((base for base in cls.__mro__ if name in _members(base)), cls)
        return name_of(owner) in _PUBLIC


def is_test_case(cls: type) -> bool:
    """The object that a test method runs on also holds the runner's state, and the assertions themselves."""
    return any(
        name_of(base) == ("unittest.case", "TestCase") or any(name.startswith("test") for name in _members(base))
        for base in cls.__mro__
    )


def _is_mock_api(cls: type, name: str) -> bool:
    return name == "method_calls" or any(name in _members(base) for base in cls.__mro__[1:])
