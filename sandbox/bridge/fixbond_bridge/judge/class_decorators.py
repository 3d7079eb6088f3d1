"""A test's class that the repo's code decorates moves to the subject, so that the decorator has a true class.

That gives the subject nothing new: the test goes on with whatever the decorator returns.
"""

import abc
import dis
import functools
import types
import typing
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .allowed import is_test_case
from .remote import Remote
from .sent_classes import is_named
from .test_code import TestCode

if TYPE_CHECKING:
    from .mirrors import Mirrors

_CALLING = frozenset({"PRECALL", "CALL", "CALL_FUNCTION", "EXTENDED_ARG", "NOP"})


@functools.cache
def _names_stored(code: types.CodeType) -> dict[int, Any]:
    """For each call whose result goes to a name, through more calls at most, return that name."""
    found, name = {}, None
    for step in reversed(list(dis.get_instructions(code))):
        if step.opname not in _CALLING:
            name = step.argval if step.opname.startswith("STORE_") else None
        elif name is not None:
            found[step.offset] = name[0] if type(name) is tuple else name
    return found


def _cells_of(cls: type) -> Iterator[Any]:
    """Find the cell from which `super()` takes the class. All methods share it."""
    members = list(type.__getattribute__(cls, "__dict__").values())
    for member in members:
        if type(member) in (classmethod, staticmethod):
            members.append(member.__func__)
        elif type(member) is property:
            members += (member.fget, member.fset, member.fdel)
        elif type(member) is functools.cached_property:
            members.append(member.func)
        elif type(member) is types.FunctionType and "__class__" in (names := member.__code__.co_freevars):
            cell = (member.__closure__ or ())[names.index("__class__")]
            if cell == types.CellType(cls):
                yield cell


class ClassDecorators:
    def __init__(self, remote: Remote, tests: TestCode, mirrors: "Mirrors") -> None:
        self._remote, self._tests, self._mirrors = remote, tests, mirrors

    def call(self, function: Any, cls: Any, caller: types.FrameType) -> Any:
        """Call a function of the subject's whose only argument is a class."""
        remote = self._remote
        decorates = self._tests.owns_frame(caller) and _names_stored(caller.f_code).get(caller.f_lasti) == cls.__name__
        if not (decorates and self._tests.owns_module(cls.__module__) and (remote.holds(cls) or _can_move(cls))):
            return remote.ask("call", function, None, cls)
        cells = list(_cells_of(cls))
        mirror = cls if remote.holds(cls) else self._mirrors.move(cls)
        for cell in cells:
            cell.cell_contents = mirror
        result = remote.ask("call", function, None, mirror)
        self._mirrors.refresh(mirror)
        if result is not mirror and remote.holds(result):
            self._replace(mirror, result, cells)
        return result

    def _replace(self, mirror: type, result: Any, cells: list[Any]) -> None:
        if issubclass(type(result), type) and result.__name__ == mirror.__name__ and mirror not in result.__mro__:
            # A decorator that adds slots has to make the class anew.
            for cell in cells:
                cell.cell_contents = result
            for label in ("__module__", "__qualname__"):
                type.__setattr__(result, label, getattr(mirror, label))
        if is_named(mirror.__name__, mirror.__qualname__):
            self._remote.ask("settle", self._remote.aliases.of(mirror.__module__), mirror.__name__, result)


def _can_move(cls: type) -> bool:
    is_plain = type(cls) in (type, abc.ABCMeta) and typing.Generic not in cls.__mro__
    return is_plain and not is_test_case(cls) and not type.__subclasses__(cls)
