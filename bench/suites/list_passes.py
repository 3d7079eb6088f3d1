"""A plugin for plain pytest, which writes the tests that passed, and each test's seconds, to PASSES_FILE."""

import json
import os
import time
from collections.abc import Generator
from typing import Any

import pytest

_FILE = os.environ.pop("PASSES_FILE")
# In a tuple, where freezegun does not find it.
_CLOCK = (time.perf_counter,)
_passed: dict[str, None] = {}
_failed: set[str] = set()
_seconds: dict[str, float] = {}


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(parser: Any, args: list[str]) -> Generator[Any]:
    """Drop the options of plugins that are not installed, as fixbond does. Coverage would slow only this run."""
    yield
    unknown = [word for word in parser.parse_known_and_unknown_args(args)[1] if word.startswith("-")]
    args[:] = [word for word in args if word not in unknown]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[Any]:
    started = _CLOCK[0]()
    yield
    _seconds[item.nodeid] = _CLOCK[0]() - started


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.failed:
        _failed.add(report.nodeid)
    elif report.passed and report.when == "call" and not hasattr(report, "wasxfail") and not hasattr(report, "context"):
        _passed[report.nodeid] = None


def pytest_sessionfinish() -> None:
    with open(_FILE, "w") as file:
        json.dump({"passed": [test for test in _passed if test not in _failed], "seconds": _seconds}, file)
