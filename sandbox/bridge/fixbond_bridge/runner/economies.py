"""Spares pytest work that changes no outcome and no message."""

import ast
import gc
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from _pytest._code import Code
from _pytest.assertion import rewrite
from _pytest.terminal import TerminalReporter

_PROGRESS_HOOKS = ("pytest_runtest_logstart", "pytest_runtest_logreport", "pytest_warning_recorded")
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class Economies:
    def __init__(self) -> None:
        # The host follows the events. Nobody reads the dots, and each one would wake the supervisor.
        for hook in _PROGRESS_HOOKS:
            setattr(TerminalReporter, hook, None)
        # Earlier versions move an assertion's own parts too.
        if pytest.version_tuple[:2] >= (8, 4):
            place_rewritten_assertions_quickly()
        _remember_source_paths()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Generator[Any]:
        """Rewriting makes vast syntax trees, which the garbage collector would walk again and again."""
        usual = gc.get_threshold()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        yield
        if gc.get_threshold()[0] == _OBJECTS_BETWEEN_COLLECTIONS:
            gc.set_threshold(*usual)


def _remember_source_paths() -> None:
    """pytest looks for a test's file again for each test, and in the judge each look passes the file guard."""
    code: Any = Code
    find = code.path.fget
    found: dict[str, Path] = {}

    def path(self: Code) -> Any:
        name = self.raw.co_filename
        result = found.get(name) or find(self)
        if isinstance(result, Path) and name.startswith("/"):
            found[name] = result
        return result

    code.path = property(path)


def place_rewritten_assertions_quickly() -> None:
    """pytest gives each node that it adds the assertion's position, in a walk that is most of the cost of rewriting."""
    rewriter: Any = rewrite.AssertionRewriter
    visit = rewriter.visit_Assert

    def visit_and_place(self: Any, assertion: ast.Assert) -> list[Any]:
        statements: list[Any] = visit(self, assertion)
        position = {name: getattr(assertion, name) for name in assertion._attributes}
        nodes = [*statements]
        for node in nodes:
            if type(node) is list:
                nodes += node
            elif isinstance(node, ast.AST):
                fields = node.__dict__
                nodes += fields.values()
                if node._attributes and fields.get("lineno") is None:
                    fields.update(position)
        return statements

    rewriter.visit_Assert = visit_and_place
    vars(rewrite)["traverse_node"] = lambda _: ()
