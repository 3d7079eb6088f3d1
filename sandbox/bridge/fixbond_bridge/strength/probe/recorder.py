"""What rewritten code calls: it gathers the trace of one run of one script."""

import contextlib
import copy
import dis
import signal
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from ..source import Span
from .calls import Calls
from .descriptions import describe, literal
from .variants import variants

#: A wait on the clock is given this many times the processor time.
_WALL_FACTOR = 20
#: How long a supervised run has to heed an interruption, before its process is ended.
_GRACE_SECONDS = 0.2


class Variation(NamedTuple):
    #: Where the input starts in the script's source.
    site: int
    #: Which of its variants takes its place.
    number: int


class Sight(NamedTuple):
    span: Span
    value: str
    #: An exception that the code under test did not raise on purpose. The input may be one that it is not meant for.
    is_accident: bool


class _Enough(BaseException):
    """Ends a run. What it saw until then stands."""


class Recorder:
    def __init__(self, variation: Variation | None, seconds: float, most: int, calls: Calls) -> None:
        self._variation, self._seconds, self._most, self._calls = variation, seconds, most, calls
        self._is_running = False
        self.sights: list[Sight] = []
        #: The first value of each input.
        self.inputs: dict[int, object] = {}
        #: The input that was varied, its name if it has one, and its new value.
        self.varied: tuple[Span, str | None, str] | None = None

    @contextlib.contextmanager
    def whole(self) -> Iterator[None]:
        timers = {
            signal.ITIMER_PROF: self._seconds,
            signal.ITIMER_REAL: self._seconds * _WALL_FACTOR,
            signal.ITIMER_VIRTUAL: self._seconds + _GRACE_SECONDS,
        }
        for number in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(number, self._interrupt)
        self._is_running = True
        for timer, seconds in timers.items():
            signal.setitimer(timer, seconds, seconds)
        sys.settrace(self._calls.tracer(self.sights))
        try:
            yield
        except _Enough:
            pass
        finally:
            self._is_running = False
            sys.settrace(None)
            for timer in timers:
                signal.setitimer(timer, 0)

    def _interrupt(self, *_: object) -> None:
        if self._is_running:
            # The code may swallow this, and what it did next would depend on the host's speed.
            self._most = 0
            raise _Enough

    @contextlib.contextmanager
    def statement(self, span: Span) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            if isinstance(error, _Enough) or not self._is_running:
                raise
            self._note(Sight(span, f"raises {type(error).__name__}", not self._is_deliberate(error)))

    def _is_deliberate(self, error: BaseException) -> bool:
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        if last is None or isinstance(error, AssertionError):
            return False
        code = last.tb_frame.f_code
        return self._calls.is_under_test(code) and code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"]

    def see(self, span: Span, value: object) -> object:
        if self._is_running:
            with self._calls.paused():
                self._note(Sight(span, f"gives {describe(value)}", False))
        return value

    def _note(self, sight: Sight) -> None:
        if len(self.sights) >= self._most:
            raise _Enough
        self.sights.append(sight)

    def vary(self, span: Span, name: str | None, value: object) -> object:
        self.inputs.setdefault(span[0], value)
        if self._variation is not None and self._variation.site == span[0]:
            for other in variants(value)[self._variation.number :][:1]:
                self.varied = span, name, describe(other)
                value = other
        # A table of cases outlives the run, and the code may change what it is given.
        return _copied(value)

    @staticmethod
    def drain(value: Any) -> object:
        return list(islice(value, 50)) if hasattr(type(value), "__next__") else value


def _copied(value: object) -> object:
    return copy.deepcopy(value) if type(value) in (list, dict) and literal(value) else value
