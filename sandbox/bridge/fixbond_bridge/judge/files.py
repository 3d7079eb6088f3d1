"""Keeps a path in the shared folder from leading a test to the judge's own files."""

import builtins
import errno
import io
import os
import stat
import threading
from typing import Any

from ..places import SCRATCH, is_inside
from .ledger import Ledger
from .own_files import OwnFiles
from .stand_ins import stand_in

# Bound now, because the guard replaces some of them and tests patch others.
_open, _os_open, _stat, _fstat, _close = io.open, os.open, os.stat, os.fstat, os.close
_readlink, _getcwd, _lstat = os.readlink, os.getcwd, os.lstat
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
    """Tell whether the way to a path leads through the shared folder, where the subject can have put links."""
    steps: list[str] = []
    for step in path.split("/"):
        if step == "..":
            del steps[-1:]
        elif step not in ("", "."):
            steps.append(step)
        if steps[:1] == [SCRATCH[1:]]:
            return True
    return False


def _normal(path: str) -> str:
    return "/" + os.path.normpath(path).lstrip("/")


class FileGuard:
    def __init__(self, ledger: Ledger, own: OwnFiles) -> None:
        self._ledger, self._own = ledger, own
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
                self.check(path, "look at", follows=follow_symlinks, dir_fd=dir_fd)
                return _stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)
            descriptor = self._open_shared(absolute, os.O_PATH | (0 if follow_symlinks else os.O_NOFOLLOW), 0, path)
            try:
                return _fstat(descriptor)
            finally:
                _close(descriptor)

        stand_in(io, "open", open_file)
        vars(builtins)["open"] = io.open
        for name, original, replacement in (("open", _os_open, open_descriptor), ("stat", _stat, stat_file)):
            stand_in(os, name, replacement)
            for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                if original in supported:
                    supported.add(getattr(os, name))

    def check(self, path: Any, use: str, *, follows: bool, dir_fd: int | None = None) -> None:
        """Look at a path that the interpreter is about to use."""
        absolute = None if getattr(self._local, "opening", False) else _absolute(path, dir_fd)
        if absolute is None:
            return
        if _is_shared(absolute):
            self._resolve(absolute, follows)
        else:
            self._own.check(_normal(absolute), use)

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
        if steps and steps[0] != SCRATCH[1:]:
            if self._ledger.is_new("way out of the shared folder"):
                self._ledger.flag(f"{path} leads out of the shared folder", declined=True, doubted=True)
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
