"""Gives the code under test the running loop and the current task that the test has."""

import contextvars
import importlib
import sys
import threading
from typing import Any

from ..wire.peer import Notice, Peer

# The judge sends the decimal context itself.
_DECIMAL_VARIABLE = "current_context"


class _TestTask:
    """A task of the test's, inside which the code under test runs."""

    def __init__(self, peer: Peer, loop: Any, number: int) -> None:
        self._peer, self._loop, self._number = peer, loop, number

    def get_loop(self) -> Any:
        return self._loop

    def get_name(self) -> str:
        return f"Task-{self._number}"

    def cancel(self, msg: Any = None) -> Any:
        return self._peer.ask("steer_task", self._number, "cancel", msg)

    def __getattr__(self, name: str) -> Any:
        if not hasattr(sys.modules["asyncio"].Task, name):
            raise AttributeError(f"'Task' object has no attribute {name!r}")
        if name in ("cancelling", "uncancel", "cancelled", "done"):
            return lambda: self._peer.ask("steer_task", self._number, name)
        # The judge refuses, and then knows that a failure may be its own doing.
        return self._peer.ask("steer_task", self._number, name)


class _Thread(threading.local):
    loop: Any = None
    chosen: Any = None
    test_task: Any = None
    #: The subject's own task that the judge was last told is running.
    told: Any = None
    #: The number of the test's task that ran last, and the context as that found it.
    turn: tuple[int, Any] = (0, None)


class EventLoops:
    def __init__(self, peer: Peer) -> None:
        self.twins: list[Any] = []
        self._peer = peer
        self._thread = _Thread()
        #: Kept until their loop closes, since code may keep a task's state on it, or under its `id`.
        self._test_tasks: dict[int, _TestTask] = {}
        self._asyncio: Any = None

    def make_twin(self) -> Any:
        # Most runs never need asyncio, which is slow to load.
        from .twin_loop import TwinLoop

        self._asyncio = importlib.import_module("asyncio")
        self._current_task = self._asyncio.current_task
        self.twins.append(TwinLoop(lambda: self._peer.ask("idle")))
        return self.twins[-1]

    def take_notices(self) -> list[Notice]:
        notices = [notice for twin in self.twins for notice in twin.take_notices()]
        thread = self._thread
        task = thread.loop and self._current_task(thread.loop)
        task = None if task is thread.test_task else task
        if task is not thread.told:
            thread.told = task
            notices.append(("task", task))
        return notices

    def follow(self, running: Any, chosen: Any, task_number: int, *closed: Any) -> None:
        asyncio, thread = self._asyncio, self._thread
        if thread.test_task is not None:
            asyncio.tasks._leave_task(thread.loop, thread.test_task)
            thread.test_task = None
        # A loop that the code under test runs itself stays the running one.
        if running is not thread.loop and asyncio._get_running_loop() is thread.loop:
            if thread.loop is not None:
                thread.loop._thread_id = None
            if running is not None:
                running._thread_id = threading.get_ident()
            thread.loop = running
            asyncio._set_running_loop(running)
        if chosen is not thread.chosen:
            thread.chosen = chosen
            asyncio.set_event_loop(chosen)
        if task_number and running is thread.loop and self._current_task(running) is None:
            thread.test_task = self._test_tasks.setdefault(task_number, _TestTask(self._peer, running, task_number))
            asyncio.tasks._enter_task(running, thread.test_task)
        for twin in closed:
            self.twins.remove(twin)
            twin._thread_id = None
            twin.close()
            self._test_tasks = {n: task for n, task in list(self._test_tasks.items()) if task.get_loop() is not twin}
        if task_number or running is None:
            self._report_shared_context(task_number)

    def _report_shared_context(self, task_number: int) -> None:
        """Tell the judge of each context variable that one of the test's tasks has left set for another to find."""
        last, before = self._thread.turn
        if task_number == last:
            return
        now = contextvars.copy_context()
        self._thread.turn = task_number, now
        for variable, value in now.items() if last else ():
            if variable.name != _DECIMAL_VARIABLE and (variable not in before or before[variable] is not value):
                self._peer.ask("shared_context", variable.name)
