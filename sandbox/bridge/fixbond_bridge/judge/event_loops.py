"""Runs the callbacks of the subject's asyncio code in their turn, on the test's event loop.

The subject has a twin of each loop, and never the loop itself. All that it can schedule here is a request to go on.
"""

import contextlib
import itertools
import sys
import threading
import types
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from ..wire.errors import Malformed
from ..wire.peer import Notice
from .remote import Remote
from .stand_ins import stand_in

NOTICES = ("soon", "later", "task", "loop_error")

_MAX_TURNS = 10_000
#: What `asyncio.timeout` and a task group do to the task that they run in.
_STEERING = ("cancel", "cancelling", "uncancel", "cancelled", "done")
_MODULES = sys.modules


def is_event_loop(cls: type) -> bool:
    events = _MODULES.get("asyncio.events")
    return events is not None and issubclass(cls, events.AbstractEventLoop)


class _Thread(threading.local):
    #: The running loop, the loop that is set for the thread, and the running task's number, as the subject knows them.
    told: tuple[Any, Any, int] = (None, None, 0)
    #: The subject's task that is running, by its word.
    guest: Any = None


class EventLoops:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._thread = _Thread()
        self._open: dict[int, Any] = {}
        self._tasks: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._task_numbers: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self._numbers = itertools.count(1)
        self._cancelled_by_subject: weakref.WeakSet[Any] = weakref.WeakSet()
        self._asyncio: Any = None

    @property
    def has_guest(self) -> bool:
        return self._thread.guest is not None

    @property
    def is_running(self) -> bool:
        return self._asyncio is not None and self._asyncio.events._get_running_loop() is not None

    def take_notices(self) -> list[Notice]:
        # This is the last part of asyncio to load.
        if "asyncio.unix_events" not in _MODULES:
            return []
        asyncio = self._asyncio or self._start()
        running, policy = asyncio.events._get_running_loop(), asyncio.events._event_loop_policy
        if running is None and policy is None and not self._open:
            return []
        chosen: Any = getattr(getattr(policy, "_local", None), "_loop", None)
        chosen = chosen if is_event_loop(type(chosen)) and not chosen.is_closed() else None
        state = (running, chosen, 0 if running is None else self._number(self._current_task(running)))
        if state == self._thread.told:
            return []
        self._thread.told = state
        closed = [self._open.pop(key) for key, loop in list(self._open.items()) if loop.is_closed()]
        return [("event_loop", *state, *closed)]

    def share(self, loop: Any) -> None:
        if not loop.is_closed():
            self._open[id(loop)] = loop

    def heed(self, name: str, *parts: Any) -> None:
        if name == "task":
            self._thread.guest = parts[0] if self._remote.holds(parts[0]) else None
            return
        loop = self._open.get(id(parts[0]))
        if loop is None or loop.is_closed():
            return
        schedule = loop.call_soon if self._asyncio.events._get_running_loop() is loop else loop.call_soon_threadsafe
        shape = (name, *map(type, parts[1:]))
        if shape == ("soon", int) and parts[1] <= _MAX_TURNS:
            for _ in range(parts[1]):
                schedule(self._go_on, "run_next", loop)
        elif shape == ("later", int, float) and parts[2] == parts[2]:
            timer = (parts[2], self._go_on, "run_timer", loop, parts[1])
            loop.call_at(*timer) if schedule == loop.call_soon else schedule(loop.call_at, *timer)
        elif shape[:2] == ("loop_error", str) and len(parts) == 3:
            error = {"exception": parts[2]} if issubclass(type(parts[2]), BaseException) else {}
            loop.call_exception_handler({"message": parts[1], **error})
        else:
            raise Malformed("a notice of an event loop has the wrong parts")

    def steer_task(self, number: int, action: str, message: Any = None) -> Any:
        if type(action) is not str or action not in _STEERING:
            if self._remote.ledger.is_new("refused to use a task"):
                self._remote.ledger.flag("the judge did not let the candidate use a test's task", declined=True)
            raise AttributeError("the code under test may not do that to a test's task")
        task = self._tasks.get(number)
        if task is None:
            return action == "done"
        if action != "cancel":
            return getattr(task, action)()
        self._cancelled_by_subject.add(task)
        return task.cancel(message)

    def note_shared_context(self, name: str) -> None:
        """In the subject, all of a test's tasks have one context, where each should have its own."""
        if self._remote.ledger.is_new_to_run(f"context variable {str.__str__(name)}"):
            remark = "the candidate sets a context variable in a test's task, which the reference does not"
            self._remote.ledger.flag(remark, declined=True, doubted=True)

    @contextlib.contextmanager
    def in_guest_task(self) -> Iterator[None]:
        """A test's coroutine that the subject's task awaits has that task as its current one."""
        tasks, guest = self._asyncio and self._asyncio.tasks, self._thread.guest
        loop = tasks and self._asyncio.events._get_running_loop()
        if loop is None or self._current_task(loop) is not None:
            yield
            return
        tasks._enter_task(loop, guest)
        try:
            yield
        finally:
            tasks._leave_task(loop, guest)

    def _go_on(self, operation: str, loop: Any, *timer: int) -> None:
        try:
            self._remote.ask(operation, loop, *timer)
        except BaseException:
            # The loop would only log this, and then wait for a callback that has been lost.
            loop.stop()
            raise

    def _number(self, task: Any) -> int:
        if task is None or self._remote.holds(task):
            return 0
        if task not in self._task_numbers:
            number = self._task_numbers[task] = next(self._numbers)
            self._tasks[number] = task
            task.add_done_callback(self._doubt_if_cut_short)
        return self._task_numbers[task]

    def _doubt_if_cut_short(self, task: Any) -> None:
        """A task group takes a cancelled task for one that went well, though its checks never ran."""
        if not task.cancelled() or type(coroutine := task.get_coro()) is not types.CoroutineType:
            return
        by_test = getattr(task, "cancelling", int)() and task not in self._cancelled_by_subject
        if not by_test and self._remote.ledger.is_new(f"cancel {coroutine.__qualname__}"):
            self._remote.ledger.flag("the candidate cancels a test's task, which the reference does not", doubted=True)

    def _start(self) -> Any:
        asyncio = self._asyncio = _MODULES["asyncio"]
        self._current_task: Callable[[Any], Any] = asyncio.tasks.current_task
        own_tasks = asyncio.tasks.all_tasks

        def all_tasks(loop: Any = None) -> set[Any]:
            """`asyncio.run` cancels these at its end, and a test may look among them for a leak."""
            loop = loop or asyncio.events.get_running_loop()
            theirs = self._remote.ask("tasks_of", loop) if id(loop) in self._open else ()
            return {*own_tasks(loop), *filter(self._remote.holds, theirs)}

        for module in (asyncio, asyncio.tasks):
            stand_in(module, "all_tasks", all_tasks)
        return asyncio
