"""Tells the task's test code, which runs in the judge, from the code under test and from libraries."""

import os
import sys
from types import FrameType

from ..places import REPO

#: The test runner and what steers it. Their objects and exceptions never cross.
RUNNER_PACKAGES = frozenset(
    {"pytest", "_pytest", "pluggy", "unittest", "doctest", "bdb", "hypothesis", "fixbond_bridge"}
)

# What pytest looks for on any module or class that it meets.
_RUNNER_NAMES = frozenset(
    {"pytestmark", "__test__", "_pytestfixturefunction", "__pytest_wrapped__", "__tracebackhide__"}
    | {"setup_module", "setUpModule", "teardown_module", "tearDownModule", "setup_function", "teardown_function"}
    | {"collect_ignore", "collect_ignore_glob", "_use_item_location"}
)
# numpy takes an address in the judge's memory from these.
_ADDRESSES = ("__array_interface__", "__array_struct__")


def steers_runner(name: str) -> bool:
    """Tell whether pytest or numpy would obey an attribute of this name. A proxy never has one."""
    return name in _RUNNER_NAMES or name in _ADDRESSES or name.startswith("pytest_")


def is_runner_module(name: str) -> bool:
    return name.partition(".")[0] in RUNNER_PACKAGES and name != "unittest.mock"


class TestCode:
    def __init__(self, files: list[str], import_roots: list[str]) -> None:
        self.files = frozenset(f"{REPO}/{path}" for path in files)
        self.import_roots = import_roots

    def owns_frame(self, frame: FrameType) -> bool:
        filename = frame.f_code.co_filename
        return filename in self.files or filename.startswith("<doctest ")

    def asks_from(self, frame: FrameType) -> bool:
        """Tell whether a frame is a test's own, or that of an assertion of unittest's."""
        return self.owns_frame(frame) or frame.f_globals.get("__name__") == "unittest.case"

    def owns_module(self, name: object) -> bool:
        """Tell whether what names this as its module was defined by a test. Doctests define things in `__main__`."""
        module = sys.modules.get(name) if isinstance(name, str) else None
        return module is None or name == "__main__" or getattr(module, "__dict__", {}).get("__file__") in self.files

    def owns_folder(self, folder: str) -> bool:
        """Tell whether all Python files beneath a folder are tests."""
        found = [f"{at}/{name}" for at, _, names in os.walk(folder) for name in names if name.endswith(".py")]
        return bool(found) and self.files.issuperset(found)

    def running(self) -> FrameType | None:
        """Return this thread's innermost frame of test code."""
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and not self.owns_frame(frame):
            frame = frame.f_back
        return frame

    def calling(self) -> FrameType | None:
        """Return the frame of `running`, or the innermost one of text that it is executing."""
        running = self.running()
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame is not running and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        return running and frame

    def line(self) -> str | None:
        frame = self.running()
        return frame and f"{frame.f_code.co_filename.removeprefix(f'{REPO}/')}:{frame.f_lineno}"
