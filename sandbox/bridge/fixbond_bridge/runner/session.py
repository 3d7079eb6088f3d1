"""One pytest session, from its arguments to the last event."""

import contextlib
import gc
import io
import os
import sys
import traceback
from collections.abc import Callable, Generator
from typing import Any, NoReturn

import pytest

from ..places import EVENT_DESCRIPTOR
from .economies import Economies
from .events import emit
from .folder_listings import FolderListings
from .reporter import Reporter, shorten
from .settings import ARGUMENTS, Settings


class _NoCollectionInReports:
    """A report parses source. Python 3.11 raises SystemError if a finalizer parses too, in the middle of that."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self) -> Generator[Any]:
        was_enabled = gc.isenabled()
        gc.disable()
        yield
        if was_enabled:
            gc.enable()


def run_session(orders: dict[str, Any], reporter: Reporter, last_words: Callable[[], dict[str, Any]]) -> NoReturn:
    """Run the tests and end the process, without waiting for threads that they left behind."""
    os.set_inheritable(EVENT_DESCRIPTOR, False)
    sys.argv[:] = ["pytest"]
    complaints = io.StringIO()
    status: int
    try:
        with contextlib.redirect_stderr(complaints):
            plugins = [Settings(orders), Economies(), FolderListings(), _NoCollectionInReports(), reporter]
            status = pytest.main(list(ARGUMENTS), plugins=plugins)
    except BaseException:
        # What a conftest.py or a test module raises while it loads can get this far.
        complaints.write(traceback.format_exc())
        status = pytest.ExitCode.INTERRUPTED
    broken = status == pytest.ExitCode.INTERNAL_ERROR
    emit("finished", broken=broken, message=shorten(complaints.getvalue().strip()), **last_words())
    with contextlib.suppress(Exception):
        sys.stdout.flush()
    os._exit(0)
