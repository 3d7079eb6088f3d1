"""Collects the doctests of the code under test from the base's source, which no patch can edit."""

import ast
import builtins
import importlib
import os
import re
import types
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest
from _pytest.doctest import DoctestModule

from ..places import REPO, is_inside
from .judge import Judge

_WORD = re.compile(r"[^\W\d]\w*")


def _docstrings(node: Any, name: str) -> Iterator[tuple[str, str]]:
    text = ast.get_docstring(node, clean=False)
    if text:
        yield name, text
    ahead = [] if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else node.body[::-1]
    while ahead:
        child = ahead.pop()
        if isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _docstrings(child, f"{name}.{child.name}")
        elif isinstance(child, ast.If | ast.Try):
            ahead += [*child.body, *child.orelse][::-1]


def _module_name(path: Path, roots: list[str]) -> str | None:
    root = max((root for root in roots if is_inside(str(path), root)), key=len, default=None)
    parts = path.with_suffix("").relative_to(root).parts if root else ()
    return ".".join(parts).removesuffix(".__init__") if parts and all(map(str.isidentifier, parts)) else None


class _BaseDoctest(pytest.DoctestItem):
    judge: Judge
    module_name: str
    is_patched: bool

    def runtest(self) -> None:
        try:
            self._bind_names()
            super().runtest()
        except Exception:
            if self.is_patched:
                self.judge.ledger.flag("the patch may have rightly changed this doctest", declined=True)
            raise

    def _bind_names(self) -> None:
        module, test, ledger = importlib.import_module(self.module_name), self.dtest, self.judge.ledger
        test.globs["__name__"] = "__main__"
        words = {word for example in test.examples for word in _WORD.findall(example.source)}
        for name in sorted(words.intersection(vars(module)) - test.globs.keys()):
            if hasattr(builtins, name) and ledger.is_new(f"hide {name}"):
                ledger.flag(f"the candidate would hide {name}, which the doctest uses", declined=True, doubted=True)
            else:
                test.globs[name] = getattr(module, name)


class _BaseDoctests(DoctestModule):
    judge: Judge
    module_name: str
    is_patched: bool

    def _getobj(self) -> Any:
        """pytest looks for doctests in this, and never in a docstring of the subject's."""
        holder = types.ModuleType("base")
        vars(holder)["__test__"] = dict(_docstrings(ast.parse(self.path.read_bytes()), self.module_name))
        return holder

    def collect(self) -> Iterator[pytest.DoctestItem]:
        for found in super().collect():
            name = found.name.removeprefix("base.__test__.")
            item: Any = _BaseDoctest.from_parent(self, name=name, runner=found.runner, dtest=found.dtest)
            item.judge, item.module_name, item.is_patched = self.judge, self.module_name, self.is_patched
            yield item


class Doctests:
    def __init__(self, judge: Judge, patched_files: list[str]) -> None:
        self._judge, self._patched = judge, {f"{REPO}/{path}" for path in patched_files}

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        # pytest would rewrite and run any file that is named on its command line.
        hook, tests = session.config.pluginmanager.rewrite_hook, self._judge.tests
        should_rewrite: Any = getattr(hook, "_should_rewrite", None)

        def only_tests(name: str, path: str, state: Any) -> bool:
            return (path in tests.files or not is_inside(path, REPO)) and bool(should_rewrite(name, path, state))

        if should_rewrite is not None:
            vars(hook)["_should_rewrite"] = only_tests

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any]:
        outcome = yield
        tests = self._judge.tests
        if file_path.suffix != ".py" or str(file_path) in tests.files:
            return
        name, collectors = _module_name(file_path, tests.import_roots), []
        wanted = any(isinstance(found, DoctestModule) for found in outcome.get_result())
        # Before pytest 8, the collector imports the file itself.
        if wanted and name and int(pytest.version_tuple[0]) >= 8 and not os.path.islink(file_path):
            collector: Any = _BaseDoctests.from_parent(parent, path=file_path)
            collector.judge, collector.module_name = self._judge, name
            collector.is_patched = str(file_path) in self._patched
            collectors.append(collector)
        outcome.force_result(collectors)
