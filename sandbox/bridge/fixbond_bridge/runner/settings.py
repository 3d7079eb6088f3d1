"""Takes the task's pytest settings as they are, less those that would change what a run means."""

import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ..places import REPO, SCRATCH
from .events import emit

# These measure, reorder, repeat or move tests. Their options are dropped with them.
_DISABLED_PLUGINS = ("pytest_cov", "xdist", "xdist.looponfail", "randomly", "rerunfailures", "pytest_forked", "sugar")

ARGUMENTS = [
    *(f"-pno:{name}" for name in (*_DISABLED_PLUGINS, "faulthandler")),
    f"--rootdir={REPO}",
    f"--basetemp={SCRATCH}/pytest",
    "--override-ini=cache_dir=/run/pytest-cache",
    "--override-ini=required_plugins=",
    "--continue-on-collection-errors",
    "--capture=sys",
    "--tb=short",
    "--color=no",
    "--no-header",
    "--no-summary",
    "--maxfail=0",
]


class Settings:
    def __init__(self, orders: dict[str, Any]) -> None:
        self._paths: list[str] | None = orders["paths"]
        self._extra_paths: list[str] = orders["extraPaths"]
        self._has_base = "patchedFiles" in orders
        self._test_files = {f"{REPO}/{path}" for path in orders["testFiles"]}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any, parser: Any, args: list[str]) -> Generator[Any]:
        # Settings of absent plugins are no mistake here.
        early_config._warn_or_fail_if_strict = lambda _message: None
        yield
        unknown = [word for word in parser.parse_known_and_unknown_args(args)[1] if word.startswith("-")]
        if unknown:
            args[:] = [word for word in args if word not in unknown]
            emit("options_dropped", options=unknown)

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> None:
        for option in ("usepdb", "trace", "collectonly", "lf", "stepwise", "showlocals"):
            setattr(config.option, option, False)
        # unittest's discovery finds this name, and pytest's does not.
        config.addinivalue_line("python_files", "tests.py")
        paths = self._paths
        if paths is None:
            # The value of a dropped option is left behind as if it were a path, so only `testpaths` is asked.
            named = [str(path) for pattern in config.getini("testpaths") for path in _matches(pattern)]
            paths = named or [REPO]
        covered = [os.path.abspath(path) for path in paths]
        extra = [path for path in self._extra_paths if os.path.abspath(path) not in covered]
        config.args = [path for path in (*paths, *extra) if os.path.exists(path.partition("::")[0])]
        config.option.pyargs = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path, config: Any) -> bool | None:
        # Doctests in the code under test are the candidate's to edit. Only the judge has the base's.
        if self._has_base and config.getoption("doctestmodules", False):
            return None
        return True if collection_path.suffix == ".py" and str(collection_path) not in self._test_files else None


def _matches(pattern: str) -> list[Path]:
    return [Path(REPO)] if os.path.normpath(pattern) == "." else sorted(Path(REPO).glob(pattern))
