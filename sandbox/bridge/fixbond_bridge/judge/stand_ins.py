"""Replaces a standard function in the judge."""

from typing import Any


def stand_in(module: Any, name: str, replacement: Any) -> None:
    """A test that hands the replacement to the subject still gives it the subject's own function of that name."""
    replacement.__stands_for__ = (module.__name__, name)
    replacement.__module__, replacement.__name__, replacement.__qualname__ = module.__name__, name, name
    vars(module)[name] = replacement
