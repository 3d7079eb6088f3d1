"""Chooses the tests that the host asked for, and tells it how each one ended."""

import random
from collections.abc import Generator
from typing import Any

import pytest

from .events import emit

_MAX_MESSAGE = 3000


def shorten(text: str) -> str:
    return text if len(text) <= _MAX_MESSAGE else f"…{text[-_MAX_MESSAGE:]}"


def is_named(test: str, name: str) -> bool:
    """Tell whether `name` is a test's id, a leading part of it, or the same without the file and class."""
    parts, bracket, parameters = test.partition("[")
    candidates = (test, parts.rpartition("::")[2] + bracket + parameters, test.partition("::")[2])
    return any(
        text == name or text.startswith((f"{name}::", f"{name}[", f"{name.rstrip('/')}/")) for text in candidates
    )


def _place(item: pytest.Item, seed: int) -> list[float]:
    """Shuffle within each folder, file and class, so that their fixtures are still set up only once."""
    return [random.Random(f"{seed} {node.nodeid}").random() for node in item.listchain()]


class Reporter:
    def __init__(self, orders: dict[str, Any]) -> None:
        self._only = None if orders["only"] is None else set(orders["only"])
        self._exclude: list[str] = orders["exclude"]
        self._stops_at_failure: bool = orders.get("stopAtFailure", False)
        self._shuffle: int | None = orders.get("shuffle")
        self._outcomes: set[str] = set()
        self._message = ""

    def describe(self, item: pytest.Item) -> dict[str, Any]:
        """Return more fields for a collected test's event."""
        return {}

    def may_skip_subtest(self) -> bool:
        """Tell whether the running test can still pass after skipping one more subtest."""
        return True

    def conclude(self, failed: bool) -> dict[str, Any]:
        """Return more fields for the event of a test that has just ended, or of a file that failed to load."""
        return {}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[Any]:
        yield
        unique = {item.nodeid: item for item in items}
        used = [name for name in self._exclude if any(is_named(test, name) for test in unique)]
        items[:] = [
            item
            for test, item in unique.items()
            if (self._only is None or test in self._only or test.partition("::")[0] in self._only)
            and not any(is_named(test, name) for name in used)
        ]
        if (seed := self._shuffle) is not None:
            items.sort(key=lambda item: _place(item, seed))
        # A parameter's id can come from the code under test, as a function's name does.
        unasked = {test.partition("[")[0] for test in unique if self._only is not None and test not in self._only}
        renamed = [
            test for test in sorted(self._only or ()) if test not in unique and test.partition("[")[0] in unasked
        ]
        tests = [{"id": item.nodeid, **self.describe(item)} for item in items]
        emit("collected", tests=tests, exclusions=used, renamed=renamed)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            outcome = "skipped" if report.skipped else "failed"
            emit("unloaded", id=report.nodeid, outcome=outcome, message=_explain(report), **self.conclude(True))

    def pytest_itemcollected(self, item: Any) -> None:
        # A report for each subtest that passes can cost more than the tests do, and says nothing.
        if hasattr(item, "addSubTest"):
            report = item.addSubTest
            item.addSubTest = lambda case, test, error: None if error is None else report(case, test, error)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._outcomes, self._message = set(), ""
        emit("started", id=nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        is_subtest = hasattr(report, "context")
        if report.passed and not hasattr(report, "wasxfail"):
            if report.when == "call" and not is_subtest:
                self._outcomes.add("passed")
        elif not (report.skipped and is_subtest and self.may_skip_subtest()):
            self._outcomes.add("skipped" if report.skipped or report.passed else "failed")
            self._message = self._message or _explain(report)
        # pytest would keep all that the code under test printed until the end of the run.
        report.sections.clear()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any]:
        finished = yield
        item._report_sections.clear()
        outcome = next((name for name in ("failed", "skipped", "passed") if name in self._outcomes), "failed")
        outcome = outcome if finished.excinfo is None else "failed"
        emit("ended", id=item.nodeid, outcome=outcome, message=self._message, **self.conclude(outcome != "passed"))
        if self._stops_at_failure and outcome != "passed":
            item.session.shouldfail = "one failure is enough"


def _explain(report: pytest.TestReport | pytest.CollectReport) -> str:
    if hasattr(report, "wasxfail"):
        return f"marked as an expected failure {report.wasxfail}".strip()
    return shorten(report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext)
