"""Tells the judge where each test starts and ends, and adds the ledger's notes to the test's event."""

import sys
import types
from collections.abc import Callable, Generator
from typing import Any

import pytest
from _pytest import tmpdir

from ..runner.reporter import Reporter
from ..wire.errors import CannotCross
from .changes import Changes
from .identity_use import observes_identity, takes_addresses
from .judge import Judge

_MAX_WRAPPERS = 20
_UNEXPLAINED = "It raised an exception that could not be described."


class BridgedReporter(Reporter):
    def __init__(self, orders: dict[str, Any], judge: Judge, changes: Changes) -> None:
        super().__init__(orders)
        self._judge, self._ledger, self._changes = judge, judge.ledger, changes
        #: How many messages a repo test may send before it is better run in one process.
        self._allowance: int | None = orders["allowance"]
        self._raised = ""
        self._patched_files: list[str] = orders["patchedFiles"]
        # The subject sees tmp_path, which pytest would name after the test.
        vars(tmpdir)["_mk_tmp"] = lambda _request, factory: factory.mktemp("test", numbered=True)

    def pytest_configure(self, config: pytest.Config) -> None:
        if config.getoption("doctestmodules", False):
            from .doctests import Doctests

            config.pluginmanager.register(Doctests(self._judge, self._patched_files))

    def describe(self, item: pytest.Item) -> dict[str, Any]:
        return {"changed": True} if self._changes.is_changed(item) else {}

    def may_skip_subtest(self) -> bool:
        return not self._ledger.is_one_more("skip a subtest")

    def conclude(self, failed: bool) -> dict[str, Any]:
        self._settle()
        if not failed:
            self._ledger.doubt_unreached()
        fields = self._ledger.take_notes().fields()
        if failed and (self._raised or self._judge.last_raised):
            fields["raisedAt"] = self._raised or self._judge.last_raised
        self._ledger.test = self._raised = ""
        self._judge.end_test()
        return fields

    def _settle(self) -> None:
        self._judge.allowance = sys.maxsize
        self._outside_test(self._judge.catch_up)
        waiting = self._ledger.second_opinions
        while waiting:
            self._outside_test(waiting.pop())

    def _outside_test(self, exchange: Callable[[], None]) -> None:
        """No test is there to take an exception of the subject's, and pytest would end the run on it."""
        try:
            exchange()
        except CannotCross:
            pass  # The test has its mark.
        except BaseException:
            self._ledger.cannot_cross("the subject raised an exception after the test had ended")

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: Any) -> Any:
        if not self._is_wrapped(obj):
            return None
        # pytest would take the subject's word for what a proxy is, and where it is defined.
        wanted = collector.funcnamefilter(name) and not isinstance(obj, type)
        return [pytest.Function.from_parent(collector, name=name, callobj=self._refusal())] if wanted else []

    @pytest.hookimpl(specname="pytest_itemcollected")
    def pytest_refuse_wrapped_method(self, item: Any) -> None:
        if isinstance(item, pytest.Function) and self._is_wrapped(item.obj):
            item.obj = self._refusal()

    def _is_wrapped(self, function: Any) -> bool:
        for _ in range(_MAX_WRAPPERS):
            function = function.__func__ if type(function) is types.MethodType else function
            if self._judge.proxies.holds(function):
                return True
            if type(function) is not types.FunctionType:
                break
            function = vars(function).get("__wrapped__")
        return False

    def _refusal(self) -> Callable[..., None]:
        def refuse(*_args: Any, **_fixtures: Any) -> None:
            raise self._ledger.cannot_cross("the repo's own code wraps it, and would decide whether it runs")

        return refuse

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._ledger.take_notes()
        self._judge.ambient.patches.watch_new_modules()
        self._judge.peer.identities.switch(observes_identity(item))
        self._judge.proxies.kept = [] if self._judge.peer.identities.wanted and takes_addresses(item) else None
        self._judge.ambient.modules.watch_for(str(item.path))
        self._judge.last_raised = ""
        self._ledger.test = item.nodeid
        fixtures = getattr(item, "fixturenames", ())
        self._judge.ambient.captures_descriptors = "capfd" in fixtures or "capfdbinary" in fixtures

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[Any]:
        test = self._ledger.test
        if fixturedef.scope != "function":
            self._ledger.test = ""
        yield
        self._ledger.test = test

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[Any]:
        if self._allowance is not None and not self._changes.is_changed(item):
            self._judge.allowance = self._allowance
        yield
        # Before the teardown, which may reset what the test compared.
        self._raised = self._judge.last_raised
        self._settle()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_assertrepr_compare(self) -> Generator[Any]:
        with self._ledger.paused():
            yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any]:
        if self._judge.allowance < 0:
            # Or unittest would go on to fail each of the remaining subtests.
            item.failfast = True
        self._raised = self._raised or self._judge.last_raised
        with self._ledger.paused():
            made = yield
        # pytest asks the subject's exception about itself, and would take a bad answer for a fault of its own.
        if made.excinfo is not None and call.excinfo is not None:
            made.force_result(pytest.TestReport(item.nodeid, item.location, {}, "failed", _UNEXPLAINED, call.when))

    @pytest.hookimpl(hookwrapper=True, specname="pytest_make_collect_report")
    def pytest_survive_unexplained_import(self, collector: pytest.Collector) -> Generator[None, Any]:
        made = yield
        if made.excinfo is not None and issubclass(made.excinfo[0], Exception):
            made.force_result(pytest.CollectReport(collector.nodeid, "failed", _UNEXPLAINED, None))
