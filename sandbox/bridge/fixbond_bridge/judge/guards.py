"""Stops, by the interpreter's audit events, what must never happen in the judge, whoever asks for it."""

import functools
import gc
import os
import resource
import sys
import tracemalloc
import types
import warnings
from collections.abc import Callable
from typing import Any

from ..places import EVENT_DESCRIPTOR, PEER_DESCRIPTOR, REPO, SCRATCH, is_inside
from .files import FileGuard
from .generated_code import check_generated
from .ledger import Ledger
from .stand_ins import stand_in
from .test_code import TestCode

_STARTS_PROCESS = ("os.fork", "os.forkpty", "os.exec", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen")
# For each event: whether it follows a link at the path's end, and where its paths and their folder descriptors are.
_USES_PATH: dict[str, tuple[bool, tuple[tuple[int, int | None], ...]]] = {
    **dict.fromkeys(("os.listdir", "os.scandir", "os.chdir", "os.truncate", "sqlite3.connect"), (True, ((0, None),))),
    **dict.fromkeys(("os.chown", "os.utime"), (True, ((0, 3),))),
    **dict.fromkeys(("os.remove", "os.rmdir"), (False, ((0, 1),))),
    "os.chmod": (True, ((0, 2),)),
    "os.mkdir": (False, ((0, 2),)),
    "os.rename": (False, ((0, 2), (1, 3))),
    "os.link": (True, ((0, 2), (1, 3))),
    "os.symlink": (False, ((1, 2),)),
}
_LOOKS = ("os.listdir", "os.scandir", "os.chdir")
#: These would measure the judge, and say nothing of the code under test.
_MEASURES: list[tuple[Any, tuple[str, ...]]] = [
    (tracemalloc, ("start", "get_traced_memory", "take_snapshot")),
    (gc, ("get_objects", "get_referrers", "get_referents")),
    (sys, ("settrace", "setprofile", "getrefcount", "setrecursionlimit")),
    (resource, ("getrusage", "setrlimit")),
]


def install_guards(tests: TestCode, ledger: Ledger, files: FileGuard, may_unpickle: Callable[[], bool]) -> None:
    def starts_process(*_: Any) -> None:
        if tests.running() is None:
            raise PermissionError("the judge starts no process")
        raise ledger.cannot_cross("it starts a process other than through subprocess or os.system")

    def runs(code: Any) -> None:
        path = getattr(code, "co_filename", "")
        if (is_inside(path, REPO) and path not in tests.files) or is_inside(path, SCRATCH):
            raise ledger.cannot_cross(f"it runs {path} without importing it, which would run it in the judge")
        if isinstance(code, types.CodeType):
            check_generated(tests, ledger, code)

    def loads_library(path: Any) -> None:
        if isinstance(path, str | bytes) and "/" in os.fsdecode(path):
            places = (os.path.abspath(os.fsdecode(path)), os.path.realpath(os.fsdecode(path)))
            if any(is_inside(place, folder) for place in places for folder in (SCRATCH, REPO)):
                raise ledger.cannot_cross("it loads a compiled library from the repo or the shared folder")

    def unpickles(*_: Any) -> None:
        if not may_unpickle():
            raise ledger.cannot_cross("it unpickles other than through pickle.load or pickle.loads")

    def opens(path: Any, _mode: Any, flags: int) -> None:
        if path in (PEER_DESCRIPTOR, EVENT_DESCRIPTOR):
            raise ledger.cannot_cross("it opens one of the judge's own descriptors")
        files.check(path, "write" if flags & (os.O_WRONLY | os.O_RDWR) else "read", follows=not flags & os.O_NOFOLLOW)

    def uses_path(event: str, *arguments: Any) -> None:
        follows, places = _USES_PATH[event]
        for path, folder in places:
            use = "look at" if event in _LOOKS else "write"
            files.check(arguments[path], use, follows=follows, dir_fd=None if folder is None else arguments[folder])

    handlers: dict[str, Callable[..., None]] = {
        **dict.fromkeys(_STARTS_PROCESS, starts_process),
        **{event: functools.partial(uses_path, event) for event in _USES_PATH},
        "exec": runs,
        "open": opens,
        "import": lambda _name, path, *_: loads_library(path),
        "ctypes.dlopen": loads_library,
        "pickle.find_class": unpickles,
    }

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in handlers:
            handlers[event](*arguments)

    sys.addaudithook(audit)
    _format_warnings_without_source()
    for module, names in _MEASURES:
        for name in names:
            stand_in(module, name, _not_from_tests(tests, ledger, f"{module.__name__}.{name}", getattr(module, name)))


def _format_warnings_without_source() -> None:
    """Showing the line would open whichever file the subject names as a warning's place."""
    plain = warnings.formatwarning

    def format_warning(message: Any, category: Any, filename: str, lineno: int, line: str | None = None) -> str:
        return plain(message, category, filename, lineno, line or "")

    stand_in(warnings, "formatwarning", format_warning)


def _not_from_tests(tests: TestCode, ledger: Ledger, name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(*args: Any, **kwargs: Any) -> Any:
        if tests.owns_frame(sys._getframe(1)):
            raise ledger.cannot_cross(f"it uses {name}, which sees only the process that the test runs in")
        return original(*args, **kwargs)

    return guarded
