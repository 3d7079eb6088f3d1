"""Modules that stand for the tests' own, under other names, so that pickle finds what a test has passed."""

import copy
import sys
import types
from typing import Any

#: A module's alias, and whether the definition is one of its globals.
Home = tuple[str, bool]

_snapshots: list[Any] = []


def settle(definition: Any, name: str, home: Home) -> None:
    alias, is_global = home
    owner = sys.modules.get(alias) or sys.modules.setdefault(alias, types.ModuleType(alias))
    if is_global:
        scope, _, name = name.rpartition(".")
        setattr(vars(owner).setdefault(scope, types.SimpleNamespace()) if scope else owner, name, definition)


def reduce_to_snapshot(snapshot: Any) -> tuple[Any, ...]:
    """The judge loads no pickle of the subject's. So it keeps a copy of its object, which the pickle names."""
    _snapshots.append(snapshot)
    return revive, (len(_snapshots) - 1,)


def revive(number: int) -> Any:
    return copy.deepcopy(_snapshots[number])
