"""Keeps the subject from choosing which of the judge's files a test reads or writes."""

import builtins
import errno
import io
import os
import stat
import threading
from typing import Any

from ..places import REPO, SCRATCH, is_inside
from .hearsay import Hearsay
from .ledger import Ledger
from .stand_ins import stand_in
from .test_code import TestCode

# Bound now, because the guard replaces some of them and tests patch others.
_open, _os_open, _stat, _fstat, _close = io.open, os.open, os.stat, os.fstat, os.close
_readlink, _getcwd, _lstat = os.readlink, os.getcwd, os.lstat
_PRIVATE = (REPO, "/proc", "/dev/fd", "/run")
_MAX_LINKS = 40


def _absolute(path: Any, dir_fd: int | None = None) -> str | None:
    if isinstance(path, int) or path is None:
        return None
    text = os.fsdecode(path)
    if text.startswith("/"):
        return text
    try:
        return f"{_getcwd() if dir_fd in (None, -1) else _readlink(f'/proc/self/fd/{dir_fd}')}/{text}"
    except OSError:
        return None


def _is_shared(path: str) -> bool:
    return is_inside(path, SCRATCH) or is_inside(os.path.normpath(path).replace("//", "/"), SCRATCH)


class FileGuard:
    def __init__(self, tests: TestCode, ledger: Ledger, hearsay: Hearsay) -> None:
        self._tests, self._ledger, self._hearsay = tests, ledger, hearsay
        self._local = threading.local()

    def install(self) -> None:
        """Open shared files one step at a time. A check before opening would race with the subject's threads."""

        def open_descriptor(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
            absolute = _absolute(path, dir_fd)
            if absolute is None or not _is_shared(absolute):
                return _os_open(path, flags, mode, dir_fd=dir_fd)
            return self._open_shared(absolute, flags, mode, path)

        def open_file(file: Any, *args: Any, **kwargs: Any) -> Any:
            absolute = _absolute(file)
            if absolute is not None and _is_shared(absolute) and len(args) < 7 and kwargs.get("opener") is None:
                kwargs["opener"] = lambda path, flags: open_descriptor(path, flags, 0o666)
            return _open(file, *args, **kwargs)

        def stat_file(path: Any, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> os.stat_result:
            absolute = _absolute(path, dir_fd)
            if absolute is None or not _is_shared(absolute):
                return _stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)
            descriptor = self._open_shared(absolute, os.O_PATH | (0 if follow_symlinks else os.O_NOFOLLOW), 0, path)
            try:
                return _fstat(descriptor)
            finally:
                _close(descriptor)

        # A class, because a function would turn into a method where a class stores `open`, as pathlib has done.
        opener = type("open", (), {"__call__": staticmethod(open_file)})()
        stand_in(io, "open", opener)
        vars(builtins)["open"] = opener
        for name, original, replacement in (("open", _os_open, open_descriptor), ("stat", _stat, stat_file)):
            stand_in(os, name, replacement)
            for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                if original in supported:
                    supported.add(replacement)

    def check(self, path: Any, *, follows: bool, dir_fd: int | None = None) -> None:
        """Look at a path that the interpreter is about to use."""
        absolute = None if getattr(self._local, "opening", False) else _absolute(path, dir_fd)
        if absolute is None:
            return
        if _is_shared(absolute):
            self._resolve(absolute, follows)
            return
        normal = os.path.normpath(absolute).replace("//", "/")
        # The judge's Python files are empty, or the agent has them.
        private = any(is_inside(normal, folder) for folder in _PRIVATE) and not normal.endswith((".py", ".pyc"))
        if not private or self._tests.running() is None or os.path.isdir(normal):
            return
        if self._hearsay.subject_named(os.path.basename(normal)) and self._ledger.is_new(f"open {normal}"):
            self._ledger.flag(f"the subject named {normal}, a file of the judge's", declined=True, doubted=True)
            raise PermissionError(errno.EACCES, "the code under test may not choose this file", normal)

    def _resolve(self, path: str, follows: bool) -> list[str]:
        """Return the steps from the shared folder to a path, through links that stay inside it."""
        steps: list[str] = []
        ahead, links = path.split("/")[::-1], 0
        while ahead:
            step = ahead.pop()
            if step == "..":
                del steps[-1:]
            elif step not in ("", "."):
                here = "/".join(["", *steps, step])
                target = _link_target(here) if is_inside(here, SCRATCH) and (follows or any(ahead)) else None
                if target is None:
                    steps.append(step)
                    continue
                links += 1
                if links > _MAX_LINKS:
                    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), path)
                steps = [] if target.startswith("/") else steps
                ahead += target.split("/")[::-1]
        if links and steps[:1] != [SCRATCH[1:]]:
            if self._ledger.is_new("link out of the shared folder"):
                self._ledger.flag(f"{path} is a link out of the shared folder", declined=True, doubted=True)
            raise PermissionError(errno.EACCES, "the judge follows no link out of the shared folder", path)
        return steps

    def _open_shared(self, path: str, flags: int, mode: int, given: Any) -> int:
        exclusive = flags & os.O_CREAT and flags & os.O_EXCL
        *folders, last = self._resolve(path, not (flags & os.O_NOFOLLOW or exclusive)) or ["."]
        self._local.opening = True
        at = _os_open("/", os.O_PATH)
        try:
            for folder in folders:
                inner = _os_open(folder, os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=at)
                _close(at)
                at = inner
            return _os_open(last, flags | os.O_NOFOLLOW, mode, dir_fd=at)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(given)) from None
        finally:
            _close(at)
            self._local.opening = False


def _link_target(path: str) -> str | None:
    try:
        return _readlink(path) if stat.S_ISLNK(_lstat(path).st_mode) else None
    except OSError:
        return None
