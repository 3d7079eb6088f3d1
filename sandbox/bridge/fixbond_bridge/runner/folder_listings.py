"""Keeps the time that collection takes in step with the number of test files."""

from collections.abc import Generator
from typing import Any

import pytest

# Before pytest 8, a folder was no collector.
_FOLDER: Any = getattr(pytest, "Directory", ())


class FolderListings:
    """For each file that it is given by name, pytest would list that file's whole folder again."""

    def __init__(self) -> None:
        self._reports: dict[pytest.Collector, pytest.CollectReport] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        return self._reports.get(collector)

    @pytest.hookimpl(specname="pytest_make_collect_report", hookwrapper=True)
    def pytest_keep_collect_report(self, collector: pytest.Collector) -> Generator[None, Any]:
        made = yield
        if isinstance(collector, pytest.Session):
            _forget_folders(getattr(collector, "_collection_cache", {}))
        if made.excinfo is not None or collector in self._reports or not isinstance(collector, _FOLDER):
            return
        # A file that was opened for one of its tests would count as done when it is then asked for whole.
        if not any("::" in argument for argument in collector.config.args):
            self._reports[collector] = made.get_result()


def _forget_folders(collected: dict[pytest.Collector, pytest.CollectReport]) -> None:
    """Given a folder and a file in it, pytest 8 takes the folder as done by finding the file, and skips the rest."""
    for folder in [one for one in collected if isinstance(one, _FOLDER)]:
        del collected[folder]
