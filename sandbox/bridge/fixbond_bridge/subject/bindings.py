"""Watches the functions and classes that the judge has looked up by name, so that it need not ask for them again."""

import abc
import sys
from _thread import _count as running_threads
from operator import getitem, is_
from types import FunctionType, ModuleType
from typing import Any

from ..places import REPO, is_inside
from ..wire.links import Links

#: Each message checks them all.
_MAX_WATCHED = 40
#: After so many messages, the judge asks anew for the names that it still uses.
_MAX_CHECKS = 300
# The one that hands out the side lanes' frames.
_BRIDGE_THREADS = 1


class Bindings:
    def __init__(self, links: Links) -> None:
        self._linked = links.by_identity.keys()
        self._spaces: list[Any] = []
        self.names: list[str] = []
        self._members: list[Any] = []
        self._checks = 0

    def look_up(self, owner: Any, name: str) -> tuple[Any, bool]:
        """Return an attribute, and whether the judge will be told before it could have another value."""
        value = getattr(owner, name)
        if not _is_plain_namespace(owner) or running_threads() > _BRIDGE_THREADS:
            return value, False
        space = vars(owner)
        member = space.get(name)
        if type(owner) is ModuleType:
            steady = member is value and (callable(value) or type(value) is ModuleType)
        else:
            function = member.__func__ if type(member) in (classmethod, staticmethod) else member
            steady = type(function) is FunctionType and not hasattr(type(owner), name)
        if steady:
            self._spaces.append(space)
            self._members.append(member)
            self.names.append(sys.intern(name))
        return value, steady

    def end_if_changed(self) -> bool:
        """Stop watching, and return True, if a name has been bound anew or could be between two messages."""
        self._checks += 1
        try:
            if (
                all(map(is_, map(getitem, self._spaces, self.names), self._members))
                and len(self.names) <= _MAX_WATCHED
                and self._checks <= _MAX_CHECKS
                and running_threads() <= _BRIDGE_THREADS
                # A test that holds a module's globals changes them without a message.
                and (not self._linked or self._linked.isdisjoint(map(id, self._spaces)))
            ):
                return False
        except KeyError:
            pass
        self.names, self._spaces, self._members, self._checks = [], [], [], 0
        return True


def _is_plain_namespace(owner: Any) -> bool:
    """A library's do not count: a test's patch of one waits in the judge for the next message."""
    module = sys.modules.get(str(vars(owner).get("__module__"))) if type(owner) in (type, abc.ABCMeta) else owner
    return type(module) is ModuleType and is_inside(str(vars(module).get("__file__")), REPO)
