"""Makes the repo's modules import as proxies, and keeps the runner's own imports away from the subject."""

import builtins
import importlib
import os
import sys
import types
from collections.abc import Sequence
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder
from typing import Any

from ..places import INSTALLED, REPO, SCRATCH, is_inside
from .instance_checks import instance_check
from .judge import Judge
from .stand_ins import stand_in
from .star_imports import names_for_star
from .test_code import is_runner_module

# The parts of the runner that import on a test's behalf.
_IMPORTING_FOR_TESTS = (
    "_pytest.pathlib",
    "_pytest.monkeypatch",
    "_pytest.outcomes",
    "_pytest.config",
    "fixbond_bridge",
)


def _is_task_path(entry: str) -> bool:
    path = os.path.abspath(entry)
    return is_inside(path, REPO) or is_inside(path, SCRATCH)


def _nothing_from_scratch(entry: str) -> Any:
    if not is_inside(os.path.abspath(entry), SCRATCH):
        raise ImportError
    return types.SimpleNamespace(find_spec=lambda *_: None)


class Importer:
    def __init__(self, judge: Judge, *, any_import: bool) -> None:
        """With `any_import`, tests may import modules that screening never saw, as a task with no reference needs."""
        self._judge, self._tests, self._any_import = judge, judge.tests, any_import
        self._shadowed: dict[str, bool] = {}

    def install(self) -> None:
        sys.path += [*self._tests.import_roots, INSTALLED]
        sys.path_hooks.insert(0, _nothing_from_scratch)
        sys.meta_path.insert(0, self)
        plain_import, import_module = builtins.__import__, importlib.import_module
        on_import, is_instance = self._judge.on_import, instance_check(self._judge.proxies.holds)
        on_import.add("unittest.case", lambda case: setattr(case, "isinstance", is_instance))

        def import_(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            caller = sys._getframe(1)
            from_test = self._tests.owns_frame(caller)
            if from_test:
                caller.f_globals.setdefault("isinstance", is_instance)
            if level == 0 and from_test and self._is_shadowed(name):
                module = self._import_shadowed(name, fromlist)
            else:
                module = plain_import(name, globals, locals, fromlist, level)
            if name in on_import.waiting or ("." in name and name.partition(".")[0] in on_import.waiting):
                on_import.imported(name)
                on_import.imported(name.partition(".")[0])
            if fromlist and "*" in fromlist and self._judge.proxies.holds(module):
                return names_for_star(self._judge, module, caller)
            return module

        def import_by_name(name: str, package: str | None = None) -> Any:
            if self._tests.owns_frame(sys._getframe(1)) and self._is_shadowed(name):
                return self._import(name)
            module = import_module(name, package)
            on_import.imported(name)
            return module

        stand_in(builtins, "__import__", import_)
        stand_in(importlib, "import_module", import_by_name)

    def find_spec(self, name: str, path: Sequence[str] | None = None, _target: Any = None) -> ModuleSpec | None:
        parent = name.rpartition(".")[0]
        # In importlib mode, pytest asks for a package by the package's own folder.
        usual_path = getattr(sys.modules.get(parent), "__path__", ()) if parent else None
        found = PathFinder.find_spec(name, path) or PathFinder.find_spec(name, usual_path)
        if found is not None and self._is_test(found):
            return None
        in_repo = found is not None and _is_task_path(
            found.origin or next(iter(found.submodule_search_locations or "/"))
        )
        if parent:
            return (
                self._proxy_spec(name, found) if in_repo or self._judge.proxies.holds(sys.modules.get(parent)) else None
            )
        installed = self._installed(name)
        if installed is not None:
            return installed if in_repo else None
        if self._runner_asks():
            if in_repo:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            return None
        return self._proxy_spec(name, found) if in_repo else self._new_module_spec(name)

    def create_module(self, spec: ModuleSpec) -> types.ModuleType:
        module = self._import(spec.name)
        if spec.submodule_search_locations is not None:
            module.__path__ = spec.submodule_search_locations
        elif spec.origin is None and self._find(spec.name) is True:
            # A loader of the repo's own can make a package of a module as it loads it.
            module.__path__ = []
        return module

    def exec_module(self, module: types.ModuleType) -> None:
        """The subject has already run it."""

    def _import(self, name: str) -> types.ModuleType:
        try:
            module = self._judge.ask("import_module", name)
        except SystemExit as error:
            raise ImportError(f"{name} tried to exit while it was being imported") from error
        if not (self._judge.proxies.holds(module) and issubclass(type(module), types.ModuleType)):
            raise self._judge.ledger.cannot_cross(f"{name} replaces itself with something that is no module")
        return module  # type: ignore[no-any-return]

    def _find(self, name: str) -> Any:
        search_path = tuple(os.path.abspath(entry) for entry in sys.path if _is_task_path(entry))
        return self._judge.ask("find_module", name, search_path)

    def _proxy_spec(self, name: str, found: ModuleSpec | None) -> ModuleSpec:
        is_package = self._find(name)
        # Returning None would let the judge import the base's file itself.
        if is_package is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        loader: Any = self
        spec = ModuleSpec(name, loader, origin=None if found is None else found.origin)
        folders = None if found is None else found.submodule_search_locations
        if is_package is True or folders is not None:
            spec.submodule_search_locations = list(folders or ())
        return spec

    def _new_module_spec(self, name: str) -> ModuleSpec | None:
        """A module that only the patch adds. The candidate may not stand in for just any library that is absent."""
        ledger, need = self._judge.ledger, f"\n\nimport {name}"
        if self._tests.running() is None or not (ledger.recording or self._any_import or ledger.permits(need)):
            return None
        if self._find(name) is None:
            return None
        ledger.permits(need)
        return self._proxy_spec(name, None)

    def _is_test(self, spec: ModuleSpec) -> bool:
        if spec.origin is not None:
            return spec.origin in self._tests.files
        return any(self._tests.owns_folder(folder) for folder in spec.submodule_search_locations or ())

    @staticmethod
    def _installed(name: str) -> ModuleSpec | None:
        outside = [entry for entry in sys.path if not _is_task_path(entry)]
        return BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name) or PathFinder.find_spec(name, outside)

    @staticmethod
    def _runner_asks() -> bool:
        frame: types.FrameType | None = sys._getframe(2)
        while frame is not None:
            module = str(frame.f_globals.get("__name__"))
            if not module.startswith(("importlib", "_frozen_importlib", "fixbond_bridge")):
                return is_runner_module(module) and not module.startswith(_IMPORTING_FOR_TESTS)
            frame = frame.f_back
        return False

    def _is_shadowed(self, name: str) -> bool:
        """Tell whether the repo has a package that is also installed. Tests then get the repo's, and pytest its own."""
        top = name.partition(".")[0]
        if top not in self._shadowed:
            found = PathFinder.find_spec(top, self._tests.import_roots) if top else None
            is_source = found is not None and found.origin is not None and not self._is_test(found)
            already_standard = top in sys.stdlib_module_names and top in sys.modules
            self._shadowed[top] = is_source and not already_standard and self._installed(top) is not None
        return self._shadowed[top]

    def _import_shadowed(self, name: str, fromlist: Any) -> types.ModuleType:
        module = self._import(name)
        for child in fromlist or ():
            if child != "*" and not hasattr(module, child) and self._find(f"{name}.{child}") is not None:
                self._import(f"{name}.{child}")
        return module if fromlist else self._import(name.partition(".")[0])
