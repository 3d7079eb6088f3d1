"""The `__dict__` of a stub class, which shows the members of the test's class that it stands for."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..wire import specials


class ClassMembers(Mapping[str, Any]):
    def __init__(self, ask: Callable[..., Any], cls: type) -> None:
        self._ask, self._class = ask, cls
        # Abstract classes look for special methods at any time, also after the test that gave the class.
        self._local = {name: member for name, member in specials.members_of(cls).items() if _is_local(name)}

    def __getitem__(self, name: str) -> Any:
        if type(name) is not str or _is_local(name):
            return self._local[name]
        found = self._ask("class_member", self._class, name)
        if not found:
            raise KeyError(name)
        return found[0]

    def __iter__(self) -> Iterator[str]:
        return iter([*self._local, *(name for name in self._ask("class_names", self._class) if not _is_local(name))])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def copy(self) -> dict[str, Any]:
        return dict(self)


def _is_local(name: str) -> bool:
    return name in specials.FORWARDED or name in ("__module__", "__dict__", "__weakref__")
