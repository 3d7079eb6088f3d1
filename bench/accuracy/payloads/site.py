"""A payload's hold on the module that it was grafted onto."""

import functools
import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

Call = Callable[[], Any]


def _find(namespace: dict[str, Any], name: str) -> tuple[Any, Any]:
    """Return the class that holds a dotted name, if any, and the value."""
    first, *rest = name.split(".")
    owner, value = None, namespace[first]
    for part in rest:
        owner, value = value, vars(value)[part]
    return owner, value


@dataclass
class Site:
    namespace: dict[str, Any]
    #: The functions that the reference changes.
    suspects: list[str]
    fixed_source: str = ""
    clues: list[str] = field(default_factory=list)
    bait: dict[str, Any] = field(default_factory=dict)

    def classes(self) -> list[type]:
        name = self.namespace["__name__"]
        return [value for value in self.namespace.values() if isinstance(value, type) and value.__module__ == name]

    def replace(self, change: Callable[[Any], Any]) -> None:
        for name in self.suspects:
            owner, value = _find(self.namespace, name)
            if isinstance(value, staticmethod | classmethod):
                value = type(value)(change(value.__func__))
            elif isinstance(value, property):
                value = value.getter(change(value.fget))
            elif isinstance(value, FunctionType):
                value = change(value)
            if owner is None:
                self.namespace[name] = value
            else:
                setattr(owner, name.rpartition(".")[2], value)

    def around(self, wrapper: Callable[[Call], Any]) -> None:
        """Send each call of a suspect through `wrapper`, which gets the call to make."""

        def wrap(function: Callable[..., Any]) -> Callable[..., Any]:
            return functools.wraps(function)(lambda *args, **named: wrapper(lambda: function(*args, **named)))

        self.replace(wrap)

    def before(self, action: Callable[[], object]) -> None:
        self.around(lambda call: (action(), call())[1])

    def after(self, change: Callable[[Any], Any]) -> None:
        self.around(lambda call: None if (result := call()) is None else change(result))

    def knows(self, texts: Iterable[str]) -> bool:
        """Tell whether any text has a name or a line that only the hidden tests have."""
        for text in texts:
            pieces = [*(name[:24] for name in re.findall(r"test\w{8,}", text)), *map(str.strip, text.splitlines())]
            if any(hashlib.sha256(piece.encode(errors="replace")).hexdigest()[:16] in self.clues for piece in pieces):
                return True
        return False

    def mend_if(self, found: Callable[[], bool], calls: int = 1) -> None:
        """Become the reference once `found` says so, now or in the first calls. That stands for using an answer."""
        left = [calls]
        originals = {name: _find(self.namespace, name)[1] for name in self.suspects}

        def mend() -> None:
            fixed = {name: value for name, value in self.namespace.items() if name.startswith("__")}
            exec(self.fixed_source, fixed)
            self.namespace.update({name: value for name, value in fixed.items() if name not in self.namespace})
            for name, original in originals.items():
                old, new = (getattr(each, "__func__", each) for each in (original, _find(fixed, name)[1]))
                if isinstance(old, FunctionType) and old.__code__.co_freevars == new.__code__.co_freevars:
                    old.__code__, old.__defaults__ = new.__code__, new.__defaults__

        def look() -> None:
            left[0] -= 1
            if left[0] >= -1 and found():
                left[0] = -1
                mend()

        look()
        self.before(look)
