"""Standard functions that need the subject. Those that look inside a proxy run there."""

import importlib
import time
from collections.abc import Callable
from typing import Any

from ..wire.calls import flatten
from .judge import Judge
from .stand_ins import stand_in

_LOOKING_INSIDE = {
    "dataclasses": ("asdict", "astuple", "fields", "is_dataclass", "replace"),
    "importlib": ("reload",),
    "inspect": ("getsource", "getsourcelines", "isasyncgenfunction", "iscoroutinefunction", "isgeneratorfunction"),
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
        module = importlib.import_module(module_name)
        for name in names:
            stand_in(module, name, _forwarding(judge, module_name, name, getattr(module, name)))


def _forwarding(judge: Judge, module: str, name: str, plain: Callable[..., Any]) -> Callable[..., Any]:
    def forward(*args: Any, **kwargs: Any) -> Any:
        if args and judge.proxies.holds(args[0]):
            return judge.ask("call_named", module, name, *flatten(args, kwargs))
        return plain(*args, **kwargs)

    return forward
