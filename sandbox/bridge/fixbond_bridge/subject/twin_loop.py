"""The subject's twin of a test's event loop. The judge's loop gives each callback its turn."""

import _thread
import asyncio
import heapq
import itertools
import os
import select
import threading
from collections.abc import Callable
from typing import Any

from ..wire.peer import Notice

_MAX_TURNS = 10_000
_Loop: Any = asyncio.SelectorEventLoop


class TwinLoop(_Loop):  # type: ignore[misc]
    def __init__(self, wake_judge: Callable[[], None]) -> None:
        super().__init__()
        #: Whether the code under test is running this loop itself.
        self.runs_alone = False
        self._notices: list[Notice] = []
        self._turns_asked = 0
        self._timers: dict[int, asyncio.TimerHandle] = {}
        self._timer_numbers = itertools.count()
        self._lock = threading.Lock()
        self._polled = threading.Event()
        stopped, self._stop_watching = os.pipe()
        _thread.start_new_thread(self._watch, (os.dup(self._selector.fileno()), stopped, wake_judge))

    def take_notices(self) -> list[Notice]:
        if self.runs_alone or not (self._notices or len(self._ready) > self._turns_asked):
            return []
        with self._lock:
            notices, self._notices = self._notices, []
            turns = min(len(self._ready) - self._turns_asked, _MAX_TURNS)
            self._turns_asked += max(turns, 0)
        return [*notices, ("soon", self, turns)] if turns > 0 else notices

    def run_next(self) -> None:
        with self._lock:
            self._turns_asked -= 1
            handle = self._ready.popleft() if self._ready else None
        if handle is not None and not handle.cancelled():
            handle._run()

    def run_timer(self, number: int) -> None:
        timer: Any = self._timers.pop(number, None)
        if timer is not None and timer._scheduled:
            timer._scheduled = False
            self._scheduled[:] = [other for other in self._scheduled if other is not timer]
            heapq.heapify(self._scheduled)
            if not timer.cancelled():
                timer._run()

    def call_at(self, when: float, *args: Any, **kwargs: Any) -> Any:
        number = next(self._timer_numbers)
        timer = self._timers[number] = super().call_at(when, *args, **kwargs)
        self._notices.append(("later", self, number, float(when)))
        return timer

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        # The test may have set a handler on its own loop.
        self._notices.append(("loop_error", self, str(context.get("message")), context.get("exception")))

    def run_forever(self) -> None:
        before, self.runs_alone = self.runs_alone, True
        try:
            super().run_forever()
        finally:
            self.runs_alone = before

    def close(self) -> None:
        if not self.is_closed():
            super().close()
            self._timers.clear()
            os.close(self._stop_watching)
            self._polled.set()

    def _watch(self, selector: int, stopped: int, wake_judge: Callable[[], None]) -> None:
        """Ask for a turn whenever a descriptor is ready, or another thread has scheduled a callback."""
        waiting = select.poll()
        for descriptor in (selector, stopped):
            waiting.register(descriptor, select.POLLIN)
        while stopped not in dict(waiting.poll()):
            self._polled.clear()
            if not self.is_closed():
                self._ready.append(asyncio.Handle(self._poll, (), self))
                wake_judge()
                self._polled.wait()
        os.close(selector)
        os.close(stopped)

    def _poll(self) -> None:
        self._process_events(self._selector.select(0))
        self.call_soon(self._polled.set)
