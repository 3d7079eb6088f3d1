"""What the judge allowed, declined and doubted in each test, held against what the reference needed.

At screening the ledger is *recording*: everything is allowed and written down. With a candidate it allows only what
was written down.
"""

import contextlib
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..runner.events import emit
from ..wire.errors import CannotCross
from .test_code import TestCode

#: For each need (a test, a line and a kind), the values that each fact about it took.
Delegations = dict[str, dict[str, list[str]]]

#: The fact that a line found objects equal: "one" with itself, or "two".
EQUAL_OBJECTS = "equal objects"

_MAX_REMARKS = 5


@dataclass
class Notes:
    delegated: int = 0
    declined: bool = False
    doubted: bool = False
    uncrossable: str = ""
    remarks: list[str] = field(default_factory=list)

    def fields(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value}


class _Pause(threading.local):
    """Each thread has its own, since the subject can make a request on another lane at any moment."""

    on = False


class Ledger:
    def __init__(self, tests: TestCode, delegations: Delegations | None) -> None:
        self.recording = delegations is None
        #: The running test's id. Empty during collection and in fixtures that several tests share.
        self.test = ""
        self._tests = tests
        self._needs: Delegations = delegations or {}
        self._own, self._shared = Notes(), Notes()
        self._pause = _Pause()
        self._counts: Counter[tuple[str, str]] = Counter()
        #: Each checks a decision that the judge made alone against the subject's word. They wait for the test's end.
        self.second_opinions: list[Callable[[], None]] = []
        #: The needs whose comparisons were cross-checked.
        self.reached: set[str] = set()
        self._to_reach: dict[str, list[str]] = {}
        for need, facts in self._needs.items():
            if facts.get(EQUAL_OBJECTS) == ["two"] and facts.get("has state") == ["yes"]:
                self._to_reach.setdefault(need.partition("\n")[0], []).append(need)

    @property
    def notes(self) -> Notes:
        return self._own if self.test else self._shared

    def take_notes(self) -> Notes:
        notes, self._own = self._own, Notes()
        return notes

    def recorded(self) -> Delegations:
        return self._needs if self.recording else {}

    @contextlib.contextmanager
    def paused(self, *, on: bool = True) -> Iterator[None]:
        """While pytest explains a failure, its comparisons are no part of the test."""
        before, self._pause.on = self._pause.on, on
        try:
            yield
        finally:
            self._pause.on = before

    def need_here(self, kind: str) -> str | None:
        """Name a need of the running line of test code. Return None when it is the runner that acts."""
        line = None if self._pause.on else self._tests.line()
        return line and f"{self.test}\n{line}\n{kind}"

    def permits(self, need: str) -> bool:
        if self.recording:
            self._needs.setdefault(need, {})
        return need in self._needs

    def facts(self, need: str) -> dict[str, list[str]]:
        return self._needs.get(need, {})

    def record(self, need: str, fact: str, value: str) -> None:
        values = self._needs.setdefault(need, {}).setdefault(fact, [])
        if value not in values:
            values.append(value)

    def is_new(self, kind: str) -> bool:
        """Tell whether something happens in this test that did not happen with the reference."""
        return not self._pause.on and not self.permits(f"{self.test}\n\n{kind}")

    def is_new_to_run(self, kind: str) -> bool:
        """Likewise, for what libraries cache, so that any test may be the first to do it."""
        return not self._pause.on and not self.permits(f"\n\n{kind}")

    def is_one_more(self, kind: str) -> bool:
        """Count something, and tell whether it has now happened more often in this test than with the reference."""
        self._counts[self.test, kind] += 1
        count, need = self._counts[self.test, kind], f"{self.test}\n\n{kind}"
        if self.recording:
            self._needs[need] = {"times": [str(count)]}
        return not self._pause.on and count > self.most(need)

    def most(self, need: str) -> int:
        """Return how often something happened at most, in any one of the reference's runs."""
        return max(map(int, self.facts(need).get("times", ())), default=0)

    def doubt_unreached(self) -> None:
        """Call this for a test that passed. A class that is gone, or always gives one object, escapes every check."""
        for need in self._to_reach.get(self.test, ()):
            if need not in self.reached:
                line = need.split("\n")[-2]
                self.flag(f"{line}: the reference compared two objects here, and the candidate did not", doubted=True)

    def flag(self, remark: str, *, declined: bool = False, doubted: bool = False) -> None:
        notes = self.notes
        before = (notes.declined, notes.doubted)
        notes.declined |= declined
        notes.doubted |= doubted
        line = self._tests.line()
        remark = f"{line}: {remark}" if line else remark
        if len(notes.remarks) < _MAX_REMARKS and remark not in notes.remarks:
            notes.remarks.append(remark[:500])
        # At once, because the run may be cut short.
        if before != (notes.declined, notes.doubted):
            emit("flagged", id=self.test, declined=notes.declined, doubted=notes.doubted, remark=remark[:500])

    def cannot_cross(self, cause: str) -> CannotCross:
        """Mark the test as one that the bridge cannot run, and return the exception to raise."""
        if not self._pause.on:
            self._own.uncrossable = self._own.uncrossable or cause[:500]
            if self.test or self.is_new(f"cannot cross: {cause}"):
                self.flag(cause, declined=True, doubted=True)
        return CannotCross(cause)
