"""Remembers the functions and classes of the repo's modules and classes, until the subject says that one changed.

A subject that keeps a change to itself gains nothing, since it could as well give the old answer when asked.
"""

from collections.abc import Callable
from typing import Any

from ..wire.containers import container_beneath
from ..wire.errors import CannotCross

_ASK_EACH_TIME = object()
_MAX_KNOWN = 2000


class Lookups:
    def __init__(
        self, ask: Callable[..., Any], numbers: dict[int, int], cannot_cross: Callable[[str], CannotCross]
    ) -> None:
        self._ask, self._numbers, self._cannot_cross = ask, numbers, cannot_cross
        #: By the owner's `id` and the name. The owner is kept with the value, so that its `id` stays its own.
        self._known: dict[tuple[int, str], tuple[Any, Any]] = {}

    def get(self, owner: Any, name: str) -> Any:
        # If the answer brings news of a change, it goes into a table that is no longer in use.
        known, key = self._known, (id(owner), name)
        entry = known.get(key)
        if entry is not None:
            return self._ask("get", owner, name) if entry[1] is _ASK_EACH_TIME else entry[1]
        answer = self._ask("look_up", owner, name)
        if type(answer) is not tuple or len(answer) != 2:
            raise self._cannot_cross("the subject gave no value for a name")
        value, steady = answer
        keeps = steady is True and id(value) in self._numbers and container_beneath(type(value)) is None
        if len(known) < _MAX_KNOWN:
            known[key] = owner, value if keeps else _ASK_EACH_TIME
        return value

    def forget(self) -> None:
        self._known = {}
