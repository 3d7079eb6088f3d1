"""Deciding alone could fail an honest operator, or hide a wrong one. So the judge asks the subject after all."""

from collections.abc import Callable
from typing import Any

from ..wire import specials
from .cross_checks import answer_of
from .remote import Remote, native_kind

_MAX_WAITING = 100_000


def attempt(action: Callable[[], Any]) -> Any:
    try:
        return action()
    except Exception as error:
        return error


class SecondOpinions:
    def __init__(self, remote: Remote) -> None:
        self._remote, self._ledger = remote, remote.ledger

    def decide(
        self, name: str, own: Callable[[], Any], ask_subject: Callable[[], Any], remark: str, *, at_once: bool = False
    ) -> Any:
        """Return the judge's own answer, and mark the test if the subject's differs.

        The question shows the subject an operand. Unless it holds that value already, or `at_once` says that no harm
        can come of it, the question waits until the test's outcome is settled.
        """
        answer = attempt(own)

        def compare(*, late: bool = True) -> None:
            # Objects that have changed since can no longer show what the subject would have said.
            changed = late and not self.agree(name, answer, attempt(own))
            if changed or not self.agree(name, answer, attempt(ask_subject)):
                self._ledger.flag(remark, declined=True, doubted=True)

        if at_once or answer_of(name, answer) == "equal" or (name == "__contains__" and answer is True):
            compare(late=False)
        elif len(self._ledger.second_opinions) < _MAX_WAITING:
            self._ledger.second_opinions.append(compare)
        else:
            self._ledger.flag(remark, declined=True, doubted=True)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def agree(self, name: str, own: Any, theirs: Any) -> bool:
        if isinstance(own, Exception) or isinstance(theirs, Exception):
            return type(own) is type(theirs)
        if name in specials.EQUALITY:
            answers = {answer_of(name, own), answer_of(name, theirs)}
            return answers == {"equal"} or answers <= {"unequal", "abstains"}
        if self._remote.holds(theirs):
            return native_kind(theirs) is type(own) and bool(own == self._remote.content(theirs))
        return own is theirs or (type(own) is type(theirs) and bool(own == theirs))
