"""Loads what every session would, so that a program which waits for its input has done that by then."""

import contextlib
import importlib

from _pytest import config

from .settings import ARGUMENTS

_LOADED_LATE = ("tomllib", "pdb", "difflib", "_pytest._argcomplete", "encodings.unicode_escape")


def preload_pytest() -> None:
    plugins = [f"_pytest.{name}" for name in config.default_plugins if f"-pno:{name}" not in ARGUMENTS]
    for name in (*plugins, *_LOADED_LATE):
        # Versions of Python and pytest differ in what they have.
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
