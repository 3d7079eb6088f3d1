"""A module of the repo, as the judge imports it."""

import sys
import types
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any

from .predicates import member_of_namespace
from .remote import Ask, Remote
from .test_code import TestCode, steers_runner

# The import system's bookkeeping. The subject never says where the judge looks for modules.
_LOCAL = frozenset(
    {"__name__", "__file__", "__path__", "__spec__", "__loader__", "__cached__", "__builtins__"}
    | {"__warningregistry__"}
)

_PATCHABLE = ("__spec__", "__file__", "__loader__")
_ABSENT = object()

own_names: Callable[[types.ModuleType], dict[str, Any]] = vars(types.ModuleType)["__dict__"].__get__


class Namespace(MutableMapping[str, Any]):
    """A module's `__dict__`, in which monkeypatch looks for what it will have to put back."""

    def __init__(self, module: types.ModuleType, ask: Ask) -> None:
        self.module, self._ask = module, ask

    def __getitem__(self, name: str) -> Any:
        if name in _LOCAL or name in own_names(self.module):
            return own_names(self.module)[name]
        if name not in self._names():
            raise KeyError(name)
        # `getattr` would find the proxy's own `__lt__` first.
        return self.module.__getattr__(name)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self.module, name, value)

    def __delitem__(self, name: str) -> None:
        delattr(self.module, name)

    def __iter__(self) -> Iterator[str]:
        return iter({**own_names(self.module), **dict.fromkeys(self._names())})

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def copy(self) -> dict[str, Any]:
        return dict(self)

    def _names(self) -> list[str]:
        names = self._ask("names_in", self.module)
        return [name for name in names if type(name) is str and name not in _LOCAL and not steers_runner(name)]


def module_proxy_class(remote: Remote, tests: TestCode) -> type[types.ModuleType]:
    ask = remote.ask

    originals: dict[tuple[int, str], tuple[Any, Any]] = {}

    def patch(module: types.ModuleType, name: str, value: Any) -> None:
        """Each side has its own value for these names, and gets that back when the test puts back the judge's."""
        names, key = own_names(module), (id(module), name)
        if key not in originals:
            originals[key] = (names.get(name), ask("call_named", "builtins", "getattr", None, module, name, None))
        if value is _ABSENT:
            del names[name]
            ask("delete", module, name)
        else:
            names[name] = value
            ask("set", module, name, originals.pop(key)[1] if value is originals[key][0] else value)

    class ModuleProxy(types.ModuleType):
        def __init__(self, name: Any, file: Any) -> None:
            super().__init__(name if type(name) is str else "?")
            del own_names(self)["__doc__"], own_names(self)["__package__"]
            own_names(self)["__file__"] = file if type(file) is str else None

        @property
        def __doc__(self) -> Any:  # type: ignore[override]
            return ask("get", self, "__doc__")

        @property
        def __dict__(self) -> Any:  # type: ignore[override]
            return Namespace(self, ask)

        def __getattr__(self, name: str) -> Any:
            if name in _LOCAL or steers_runner(name):
                raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
            return member_of_namespace(remote, tests, self, name)

        def __setattr__(self, name: str, value: Any) -> None:
            is_child = isinstance(value, types.ModuleType) and value.__name__ == f"{self.__name__}.{name}"
            if name == "__package__" and _is_importing(sys._getframe(1)):
                return
            if steers_runner(name):
                own_names(self)[name] = value
            if name in _PATCHABLE and _is_patching(tests, sys._getframe(1)):
                patch(self, name, value)
            elif name in _LOCAL or (is_child and not isinstance(value, ModuleProxy)):
                own_names(self)[name] = value
            # The subject has bound its own submodule, and the package may have reused the name since.
            elif not (is_child and _is_importing(sys._getframe(1))):
                ask("set", self, name, value)

        def __delattr__(self, name: str) -> None:
            if name in _PATCHABLE and name in own_names(self):
                return patch(self, name, _ABSENT)
            if steers_runner(name):
                own_names(self).pop(name, None)
            ask("delete", self, name)

        def __dir__(self) -> list[str]:
            # freezegun would replace the clocks that it finds here. The subject freezes its own.
            if sys._getframe(1).f_globals.get("__name__") == "freezegun.api":
                return []
            return [name for name in ask("call_named", "builtins", "dir", None, self) if not steers_runner(name)]

    return ModuleProxy


def _is_importing(frame: types.FrameType) -> bool:
    return frame.f_globals.get("__name__") in ("importlib._bootstrap", "_frozen_importlib", "_pytest.pathlib")


def _is_patching(tests: TestCode, frame: types.FrameType) -> bool:
    return tests.owns_frame(frame) or frame.f_globals.get("__name__") == "fixbond_bridge.judge.patches"
