"""Watches what tests do with the judge's own files, which the subject cannot see but might name."""

import errno
import functools
import os
import stat
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from ..places import REPO, is_inside
from .ledger import Ledger
from .property_tests import STORAGE
from .test_code import TestCode

_PRIVATE = (REPO, "/proc", "/dev/fd", "/run")
# These read source to import it or to show it.
_READS_SOURCE = (
    *("importlib", "_frozen_importlib", "linecache", "tokenize", "inspect"),
    *("_pytest", "pluggy", "doctest", "hypothesis"),
)
# These open what their caller names. `_pytest._py` is the `tmpdir` fixture's kind of path.
_PASSES_ON = ("fixbond_bridge", "pathlib", "genericpath", "posixpath", "os", "_pytest._py", "importlib.resources")
_lstat = os.lstat


def _runs_in(frame: FrameType, packages: tuple[str, ...]) -> bool:
    return _is_part_of(str(frame.f_globals.get("__name__")), packages)


@functools.cache
def _is_part_of(module: str, packages: tuple[str, ...]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def _for_the_runner() -> bool:
    frame = sys._getframe(1)
    while frame.f_back is not None and _runs_in(frame, _PASSES_ON):
        frame = frame.f_back
    return _runs_in(frame, _READS_SOURCE)


def _is_data_file(path: str) -> bool:
    try:
        return is_inside(path, REPO) and not path.endswith((".py", ".pyc")) and stat.S_ISREG(_lstat(path).st_mode)
    except OSError:
        return False


class OwnFiles:
    def __init__(
        self, tests: TestCode, ledger: Ledger, orders: dict[str, Any], exists_in_subject: Callable[[str], bool]
    ) -> None:
        self._tests, self._ledger, self._exists_in_subject = tests, ledger, exists_in_subject
        self._patched = frozenset(f"{REPO}/{path}" for path in orders["patchedFiles"])
        self._proven: bool = orders["proven"]

    def check(self, path: str, use: str) -> None:
        """Look at a normalised path outside the shared folder, before a test reads, writes or looks at it."""
        if not any(is_inside(path, folder) for folder in _PRIVATE):
            return
        if is_inside(path, STORAGE):
            return
        if use != "write" and _for_the_runner() and (use == "look at" or not _is_data_file(path)):
            return
        if self._tests.running() is None:
            return
        name = path.removeprefix(f"{REPO}/")
        if path in self._patched:
            raise self._ledger.cannot_cross(f"it looks at {name}, which the patch changes only for the subject")
        try:
            _lstat(path)
        except OSError:
            if use != "write":
                if is_inside(path, REPO) and self._exists_in_subject(path):
                    raise self._ledger.cannot_cross(f"it looks at {name}, which only the subject has") from None
                return
        # A path can come from the subject in any spelling, so only what the reference's run did is known to be safe.
        if self._ledger.is_one_more(f"{use} {name}"):
            remark = f"the test would {use} {name}, as it did not with the reference"
            # With no reference nothing can pass, and the base may have failed before it got as far as this read.
            refused = self._proven or use == "write"
            self._ledger.flag(remark, declined=refused, doubted=True)
            if refused:
                raise PermissionError(errno.EACCES, "the code under test may not choose this file", path)
