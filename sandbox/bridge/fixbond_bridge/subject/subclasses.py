"""Builds a test's subclass of the repo's class, with the test's methods as callbacks."""

import types
from typing import Any

from .homes import settle

Members = tuple[tuple[str, Any], ...]


def build_subclass(name: str, bases: tuple[type, ...], members: Members, keywords: Members, is_global: bool) -> type:
    def fill(namespace: dict[str, Any]) -> None:
        # One at a time, since an enum's namespace watches each assignment.
        for key, value in members:
            namespace[key] = value

    cls = types.new_class(name, bases, dict(keywords), fill)
    settle(cls, name, (dict(members)["__module__"], is_global))
    return cls
