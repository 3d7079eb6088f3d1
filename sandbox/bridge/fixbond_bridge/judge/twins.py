"""Finds the judge's own class for one of the subject's, in tables that the judge made itself."""

from collections.abc import Callable

from ..wire.errors import CannotCross
from ..wire.standard_classes import HARMLESS, Name, name_of
from .test_code import TestCode, is_runner_module


def steers(cls: type) -> bool:
    """Tell whether the runner treats an exception as a skip, an expected failure, an exit or an interrupt."""
    return issubclass(cls, KeyboardInterrupt) or any(is_runner_module(str(base.__module__)) for base in cls.__mro__)


class Twins:
    def __init__(self, tests: TestCode, is_mirror: Callable[[type], bool]) -> None:
        self._tests, self._is_mirror = tests, is_mirror
        self._exceptions: dict[Name, type] = {name_of(cls): cls for cls in (BaseException, CannotCross)}

    def find(self, name: Name, *, is_exception: bool) -> type | None:
        if is_exception and name not in self._exceptions:
            self._list_loaded(BaseException)
        return HARMLESS.get(name) or self._exceptions.get(name)

    def _list_loaded(self, parent: type) -> None:
        children: list[type] = type.__subclasses__(parent)
        for cls in children:
            if not (self._is_mirror(cls) or steers(cls) or self._tests.owns_module(cls.__module__)):
                self._exceptions.setdefault(name_of(cls), cls)
                self._list_loaded(cls)
