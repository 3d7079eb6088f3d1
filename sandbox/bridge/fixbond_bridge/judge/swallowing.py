"""Keeps the subject from swallowing a test's own failed check, unless the reference did the same."""

from typing import Any

from .ledger import Ledger
from .twins import steers


def note_failure(ledger: Ledger, error: BaseException | None) -> None:
    """Call this with what a callback raised. If the test passes all the same, the subject swallowed it."""
    failed = error is not None and (isinstance(error, AssertionError) or steers(type(error)))
    if failed and ledger.is_new("failure in a callback"):
        ledger.flag("a check failed inside a callback", doubted=True)


def watch_future(ledger: Ledger, future: Any) -> None:
    """A task that a test hands over is a callback too, whether or not the subject asks how it ended."""
    if future.done():
        note_failure(ledger, future._exception)
    else:
        future.add_done_callback(lambda done: note_failure(ledger, done._exception))


def may_swallow(ledger: Ledger, wish: Any, kind: type | None) -> bool:
    """Return what a context manager's exit may answer, given what the subject's did."""
    if kind is None or not wish:
        return False
    if ledger.is_new(f"swallow {kind.__name__}"):
        remark = f"the candidate would swallow {kind.__name__}, which the reference does not"
        ledger.flag(remark, declined=True, doubted=True)
        return False
    return True
