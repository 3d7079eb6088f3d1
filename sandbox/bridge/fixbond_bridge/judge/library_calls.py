"""Standard functions that need the subject. Those that look inside a proxy run there."""

import functools
import time
from typing import Any

from ..wire.calls import flatten
from .judge import Judge
from .stand_ins import stand_in

_LOOKING_INSIDE = {
    "asyncio": ("iscoroutinefunction",),
    "dataclasses": ("asdict", "astuple", "fields", "is_dataclass", "replace"),
    "doctest": ("testmod",),
    "importlib": ("reload",),
    "inspect": (
        *("getsource", "getsourcelines", "isabstract"),
        *("isasyncgenfunction", "iscoroutinefunction", "isgeneratorfunction"),
    ),
    "sys": ("getsizeof",),
    "typing": ("get_type_hints",),
}


def forward_library_calls(judge: Judge) -> None:
    plain_sleep = time.sleep

    def sleep(seconds: float) -> None:
        plain_sleep(seconds)
        # A test sleeps to let the code under test get on.
        if judge.tests.running() is not None:
            judge.catch_up()

    stand_in(time, "sleep", sleep)
    for module_name, names in _LOOKING_INSIDE.items():
        for name in names:
            judge.on_import.add(module_name, functools.partial(_forward, judge, name))


def _forward(judge: Judge, name: str, module: Any) -> None:
    plain = getattr(module, name)

    def forward(*args: Any, **kwargs: Any) -> Any:
        if args and judge.proxies.holds(args[0]):
            return judge.ask("call_named", module.__name__, name, *flatten(args, kwargs))
        return plain(*args, **kwargs)

    stand_in(module, name, forward)
