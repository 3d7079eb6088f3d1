"""Tests and examples, rewritten and ready to run any number of times."""

import __future__

import ast
import contextlib
import copy
import importlib
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import pytest
from _pytest.runner import runtestprotocol

from ...places import REPO
from ..source import UNPARSABLE, Source
from .instrument import Instrumenter
from .origins import REPORT, name_of, source_of


class Script(NamedTuple):
    id: str
    source: Source
    run: Callable[[], object]


class TestScripts:
    """Each run has fixtures of its own, as far as their scopes allow."""

    def __init__(self) -> None:
        self._rewritten: set[FunctionType] = set()

    def of(self, item: pytest.Item) -> Script | None:
        function = _function_behind(getattr(item, "function", None))
        source = function and source_of(function.__code__.co_filename)
        if function and source and self._rewrite(function, source, getattr(item, "cls", None), is_test=True):
            return Script(item.nodeid, source, lambda: _run(item))
        return None

    def _rewrite(self, function: FunctionType, source: Source, cls: type | None, *, is_test: bool) -> bool:
        if function in self._rewritten:
            return True
        code = function.__code__
        if (name := name_of(code)) is None or code.co_flags & inspect.CO_GENERATOR:
            return False
        node = copy.deepcopy(source.functions[name])
        helpers = list(_called_by(node, function, cls))
        constants = {key for key in function.__globals__ if key not in (*code.co_varnames, *code.co_cellvars)}
        node.body = Instrumenter(source, constants).function(node, is_test=is_test)
        # Its class gives it `super()` and its private names.
        *scopes, _ = name.split(".")
        shell = ast.parse(f"class {scopes[-1]}: pass" if scopes else "if True: pass")
        vars(shell.body[0])["body"] = [node]
        try:
            flags = code.co_flags & __future__.annotations.compiler_flag
            compiled = compile(ast.fix_missing_locations(shell), code.co_filename, "exec", flags, dont_inherit=True)
            function.__code__ = next(one for one in _codes_in(compiled) if one.co_name == code.co_name)
        except UNPARSABLE:
            return False
        self._rewritten.add(function)
        for helper in helpers:
            self._rewrite(helper, source, cls, is_test=False)
        return True


def _run(item: Any) -> None:
    # Told that its parent is next, pytest keeps the fixtures of the class and the module.
    item.session._setupstate.teardown_exact(item.parent)
    runtestprotocol(item, log=False, nextitem=item.parent)
    item._report_sections.clear()


def _function_behind(value: Any) -> FunctionType | None:
    inner = inspect.unwrap(getattr(value, "__func__", value)) if inspect.isroutine(value) else None
    return inner if isinstance(inner, FunctionType) else None


def _called_by(node: ast.AST, function: FunctionType, cls: type | None) -> Iterator[FunctionType]:
    """Yield the functions of a test's own file that it calls, since the assertions may be there."""
    for call in ast.walk(node):
        match call:
            case ast.Call(ast.Name(name)):
                helper = _function_behind(function.__globals__.get(name))
            case ast.Call(ast.Attribute(ast.Name("self"), name)):
                helper = _function_behind(getattr(cls, name, None))
            case _:
                continue
        if helper and helper.__code__.co_filename == function.__code__.co_filename:
            yield helper


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_in(constant)


def example_script(id: str, text: str, names: dict[str, Any]) -> Script | None:
    source = Source(text)
    module = ast.Module(Instrumenter(source).script(ast.parse(text).body, drain=True), [])
    try:
        code = compile(ast.fix_missing_locations(module), REPORT, "exec", dont_inherit=True)
    except UNPARSABLE:
        return None
    return Script(id, source, lambda: exec(code, {**names, "__name__": "__main__"}))


def names_for_examples(changed_files: list[str], test_files: list[str]) -> dict[str, Any]:
    """A report seldom imports what it calls. It gets the names of the changed modules, their packages and the tests."""
    names: dict[str, Any] = {}
    roots = [root for root in sys.path if root.startswith(REPO)]
    for path in (f"{REPO}/{path}" for path in changed_files):
        root = max((root for root in roots if path.startswith(f"{root}/")), key=len, default=REPO)
        dotted = os.path.relpath(path, root).removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        # Importing these would run them.
        if dotted.rpartition(".")[2] not in ("setup", "__main__"):
            for name in (dotted, dotted.partition(".")[0]):
                with contextlib.suppress(Exception, SystemExit):
                    module = importlib.import_module(name)
                    names |= {name.rpartition(".")[2]: module, **vars(module)}
    files = {f"{REPO}/{path}" for path in test_files}
    for module in list(sys.modules.values()):
        if inspect.ismodule(module) and vars(module).get("__file__") in files:
            names |= vars(module)
    return names
