"""Coroutines of the code under test run on the subject's own event loop."""

import functools
from collections.abc import Coroutine
from typing import Any


@functools.cache
def _loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


class Finisher:
    """Stands for a coroutine. Its first step runs the coroutine to its end, so the judge's loop never drives it."""

    def __init__(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        self._coroutine = coroutine

    def __await__(self) -> "Finisher":
        return self

    def __iter__(self) -> "Finisher":
        return self

    def __next__(self) -> None:
        self.send(None)

    def send(self, _value: None) -> None:
        raise StopIteration(_loop().run_until_complete(self._coroutine))

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()
