"""Loads what every session would, so that a program which waits for its input has done that by then."""

import contextlib
import importlib
import sys
from types import ModuleType

from _pytest import config, fixtures

from .settings import ARGUMENTS

_LOADED_LATE = ("tomllib", "pdb", "difflib", "_pytest._argcomplete", "encodings.unicode_escape")


def preload_pytest() -> None:
    plugins = [f"_pytest.{name}" for name in config.default_plugins if f"-pno:{name}" not in ARGUMENTS]
    for name in (*plugins, *_LOADED_LATE):
        # Versions of Python and pytest differ in what they have.
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    for name in sys.modules.keys() & plugins:
        _list_only_hooks_and_fixtures(sys.modules[name])


def _list_only_hooks_and_fixtures(plugin: ModuleType) -> None:
    """A session examines each name of each of pytest's own plugins twice, which is a third of a short one."""
    wanted = [
        name
        for name, value in vars(plugin).items()
        if name.startswith("pytest") or fixtures.getfixturemarker(value) is not None
    ]
    vars(plugin)["__dir__"] = lambda: wanted
