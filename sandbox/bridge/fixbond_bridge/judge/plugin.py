"""Tells the judge where each test starts and ends, and adds the ledger's notes to the test's event."""

import sys
import types
from collections.abc import Generator
from typing import Any

import pytest
from _pytest import tmpdir

from ..runner.reporter import Reporter
from .changes import Changes
from .judge import Judge


class BridgedReporter(Reporter):
    def __init__(self, orders: dict[str, Any], judge: Judge, changes: Changes) -> None:
        super().__init__(orders)
        self._judge, self._ledger, self._changes = judge, judge.ledger, changes
        #: How many messages a repo test may send before it is better run in one process.
        self._allowance: int | None = orders["allowance"]
        self._raised = ""
        # The subject sees tmp_path, which pytest would name after the test.
        vars(tmpdir)["_mk_tmp"] = lambda _request, factory: factory.mktemp("test", numbered=True)

    def describe(self, item: pytest.Item) -> dict[str, Any]:
        return {"changed": True} if self._changes.is_changed(item) else {}

    def conclude(self, failed: bool) -> dict[str, Any]:
        if failed:
            for second_opinion in self._ledger.notes.second_opinions:
                second_opinion()
        fields = self._ledger.take_notes().fields()
        if failed and (self._raised or self._judge.last_raised):
            fields["raisedAt"] = self._raised or self._judge.last_raised
        self._ledger.test = self._raised = ""
        self._judge.end_test()
        return fields

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._ledger.take_notes()
        self._judge.ambient.patches.watch_new_modules()
        self._judge.last_raised = ""
        self._ledger.test = item.nodeid

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[Any]:
        test = self._ledger.test
        if fixturedef.scope != "function":
            self._ledger.test = ""
        yield
        self._ledger.test = test

    @pytest.hookimpl(tryfirst=True, specname="pytest_runtest_call")
    def pytest_refuse_wrapped_test(self, item: pytest.Item) -> None:
        function = getattr(item, "obj", None)
        while function is not None:
            function = function.__func__ if type(function) is types.MethodType else function
            if self._judge.proxies.holds(function):
                raise self._ledger.cannot_cross("the repo's own code wraps it, and would decide whether it runs")
            function = getattr(function, "__dict__", {}).get("__wrapped__")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[Any]:
        if self._allowance is not None and not self._changes.is_changed(item):
            self._judge.allowance = self._allowance
        yield
        self._judge.allowance = sys.maxsize

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_assertrepr_compare(self) -> Generator[Any]:
        with self._ledger.paused():
            yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any) -> Generator[Any]:
        if self._judge.allowance < 0:
            # Or unittest would go on to fail each of the remaining subtests.
            item.failfast = True
        self._raised = self._raised or self._judge.last_raised
        with self._ledger.paused():
            yield
