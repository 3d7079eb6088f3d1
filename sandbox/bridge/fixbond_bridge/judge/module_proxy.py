"""A module of the repo, as the judge imports it."""

import sys
import types
from typing import Any

from .remote import Ask
from .test_code import steers_runner

# The import system's bookkeeping. The subject never says where the judge looks for modules.
_LOCAL = frozenset(
    {"__name__", "__file__", "__path__", "__spec__", "__loader__", "__package__", "__cached__", "__builtins__"}
    | {"__warningregistry__"}
)


def module_proxy_class(ask: Ask) -> type[types.ModuleType]:
    class ModuleProxy(types.ModuleType):
        def __init__(self, name: Any, file: Any) -> None:
            super().__init__(name if type(name) is str else "?")
            del vars(self)["__doc__"]
            vars(self)["__file__"] = file if type(file) is str else None

        @property
        def __doc__(self) -> Any:  # type: ignore[override]
            return ask("get", self, "__doc__")

        def __getattr__(self, name: str) -> Any:
            if name in _LOCAL or steers_runner(name):
                raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
            return ask("get", self, name)

        def __setattr__(self, name: str, value: Any) -> None:
            is_child = isinstance(value, types.ModuleType) and value.__name__ == f"{self.__name__}.{name}"
            if name in _LOCAL or (is_child and not isinstance(value, ModuleProxy)):
                vars(self)[name] = value
            # The subject has bound its own submodule, and the package may have reused the name since.
            elif not (is_child and _is_importing(sys._getframe(1))):
                ask("set", self, name, value)

        def __delattr__(self, name: str) -> None:
            ask("delete", self, name)

        def __dir__(self) -> list[str]:
            # freezegun would replace the clocks that it finds here. The subject freezes its own.
            if sys._getframe(1).f_globals.get("__name__") == "freezegun.api":
                return []
            return [name for name in ask("call_named", "builtins", "dir", None, self) if not steers_runner(name)]

    return ModuleProxy


def _is_importing(frame: types.FrameType) -> bool:
    return frame.f_globals.get("__name__") in ("importlib._bootstrap", "_frozen_importlib", "_pytest.pathlib")
