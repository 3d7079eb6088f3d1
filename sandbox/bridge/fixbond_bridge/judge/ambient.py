"""Tells the subject of the ambient state that tests set, and takes back its output and log records."""

import contextlib
import decimal
import functools
import logging
import marshal
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from typing import Any

from ..places import REPO, SCRATCH, is_inside
from ..wire.calls import flatten
from ..wire.errors import Malformed
from ..wire.peer import Notice
from ..wire.process_state import ProcessState
from .ledger import Ledger
from .module_table import ModuleTable
from .on_import import OnImport
from .patches import Patches
from .planted_variables import PlantedVariables
from .stand_ins import stand_in
from .test_code import TestCode

#: Calls that set a process's state, so the subject makes them too.
_REPEATED = {
    "random": ("seed", "setstate"),
    "numpy.random": ("seed", "set_state"),
    "time": ("tzset",),
    "locale": ("setlocale",),
    "gc": ("collect",),
}
_STEERING_VARIABLE = re.compile(r"PYTEST_|PYTHONBREAKPOINT$")
_SHAPES: dict[str, list[tuple[type, ...]]] = {
    "output": [(str,), (str,)],
    "log": [(str,), (int,), (str,), (str, type(None)), (tuple,), (str, type(None))],
    "environment": [(str,), (str, type(None))],
    "folder": [(str,)],
}
_SETTING = ("repeat_call", "set_state")
_get_context, _pack = decimal.getcontext, marshal.dumps
_SYS = vars(sys)


class Ambient:
    def __init__(self, tests: TestCode, ledger: Ledger, is_proxy: Callable[[Any], bool], on_import: OnImport) -> None:
        self._tests, self._ledger = tests, ledger
        self._notices: list[Notice] = []
        # PYTEST_CURRENT_TEST names the hidden test.
        self._process = ProcessState(withheld=(b"PYTEST_",))
        self._planted = PlantedVariables(self._doubt_variable)
        #: Whether the running test reads what is written to the descriptors, as with `capfd`.
        self.captures_descriptors = False
        self._last = self._polled()
        self._glance: tuple[Any, ...] = ()
        self.patches = Patches(tests, is_proxy, self._notices.append)
        self.modules = ModuleTable(tests, is_proxy)
        for module, names in _REPEATED.items():
            for name in names:
                on_import.add(module, functools.partial(self._repeat, name))
        self._watch_log_levels()

    @property
    def has_notices(self) -> bool:
        self._notices += self.modules.take_notices()
        return bool(self._notices)

    def take_notices(self) -> list[Notice]:
        notices = self._process.changes()
        context = _get_context()
        # Every message pays for this, so the notices are made only when a glance shows a reason.
        glance = (context.prec, context.rounding, self.captures_descriptors, _SYS["argv"])
        if glance != self._glance or "freezegun.api" in _SYS["modules"]:
            self._glance = (*glance[:-1], list(sys.argv))
            polled = self._polled()
            notices += [now for now, before in zip(polled, self._last, strict=True) if now != before]
            self._last = polled
        if self.modules.seen is not None:
            self._notices += self.modules.take_notices()
        while self._notices:
            notices.append(self._notices.pop(0))
        return notices

    def heed(self, notice: Notice) -> None:
        shape = _SHAPES.get(notice[0]) if type(notice) is tuple and notice and type(notice[0]) is str else None
        parts = notice[1:] if shape else ()
        if not shape or len(parts) != len(shape) or any(type(p) not in s for p, s in zip(parts, shape, strict=True)):
            raise Malformed("a notice is of no known kind")
        take = getattr(self, f"_take_{notice[0]}")
        if notice[0] in ("environment", "folder"):
            # These last, so they count even while pytest explains a failure that the test goes on to catch.
            with self._ledger.paused(on=False):
                take(*parts)
        else:
            take(*parts)

    def _take_output(self, stream: str, text: str) -> None:
        (sys.stdout if stream == "stdout" else sys.stderr).write(text)

    def _take_log(
        self, name: str, level: int, message: str, trace: str | None, extras: tuple[Any, ...], last: str | None
    ) -> None:
        """`last` names the logger beyond which the record did not propagate in the subject."""
        record = logging.LogRecord(name, level, "", 0, message, (), None)
        record.exc_text = trace
        for key, value in extras:
            if not hasattr(record, key):
                setattr(record, key, value)
        with contextlib.nullcontext() if last is None else _ending_at(logging.getLogger(last)):
            logging.getLogger(None if name == "root" else name).handle(record)

    def _take_environment(self, name: str, value: str | None) -> None:
        # The change is made, since a test may look for a leak. But a test may also obey a variable such as CI.
        refused = _STEERING_VARIABLE.match(name) is not None
        is_new = self._ledger.is_new_to_run(f"variable {name}")
        can_wait = not refused and self._planted.can_take(name)
        if not refused:
            self._process.set_variable(name, value)
        if is_new and can_wait:
            self._planted.take(name)
        elif is_new:
            self._doubt_variable(name, declined=refused)

    def _doubt_variable(self, name: str, *, declined: bool = False) -> None:
        self._ledger.flag(f"the candidate sets {name}, which the reference does not", declined=declined, doubted=True)

    def _take_folder(self, path: str) -> None:
        real = os.path.realpath(path)
        reachable = (is_inside(real, SCRATCH) or is_inside(real, REPO)) and _is_folder(real)
        if self._ledger.is_new("change of folder"):
            remark = "the candidate changes the working folder, which the reference does not"
            self._ledger.flag(remark, declined=not reachable, doubted=True)
        if reachable:
            with self._ledger.paused():
                self._process.enter(real)

    def _polled(self) -> list[Notice]:
        context = _get_context()
        return [
            ("arguments", *sys.argv),
            ("decimals", context.prec, context.rounding),
            _frozen_time(),
            ("capture_descriptors", self.captures_descriptors),
        ]

    def _repeat(self, name: str, module: Any) -> None:
        original = getattr(module, name)

        def repeated(*args: Any, **kwargs: Any) -> Any:
            result = original(*args, **kwargs)
            if self._tests.running() is not None:
                # hypothesis restores a state of 625 numbers for each example, which is far cheaper as one text.
                is_packed = (module.__name__, name) == ("random", "setstate")
                call = ("set_state" if is_packed else "repeat_call", module.__name__)
                parts = (_pack(original.__self__.getstate()).hex(),) if is_packed else (name, *flatten(args, kwargs))
                # Only a generator's last state counts.
                if module.__name__.endswith("random"):
                    self._notices[:] = [one for one in self._notices if one[0] not in _SETTING or one[1] != call[1]]
                self._notices.append((*call, *parts))
            return result

        stand_in(module, name, repeated)

    def _watch_log_levels(self) -> None:
        original = logging.Logger.setLevel

        def set_level(logger: logging.Logger, level: int | str) -> None:
            original(logger, level)
            self._notices.append(("log_level", None if logger is logging.root else logger.name, logger.level))

        logging.Logger.setLevel = set_level  # type: ignore[assignment,method-assign]


@contextlib.contextmanager
def _ending_at(logger: logging.Logger) -> Iterator[None]:
    before = logger.propagate, logger.handlers
    # With no handler at all, the record would be printed.
    logger.propagate, logger.handlers = False, [*logger.handlers, logging.NullHandler()]
    try:
        yield
    finally:
        logger.propagate, logger.handlers = before


def _is_folder(path: str) -> bool:
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except OSError:
        return False


def _frozen_time() -> Notice:
    freezegun: Any = sys.modules.get("freezegun.api")
    clocks = getattr(freezegun, "freeze_factories", None)
    if not clocks:
        return ("freeze", None)
    # Calling the clock would advance one that ticks by steps.
    clock = clocks[-1]
    return ("freeze", clock.time_to_freeze, freezegun.tz_offsets[-1], type(clock).__name__ == "TickingDateTimeFactory")
