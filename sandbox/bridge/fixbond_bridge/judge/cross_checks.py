"""Holds the subject's word on a comparison against what the reference did at the same line.

Each check is a fact that screening observes. A candidate is doubted only when it departs from what the reference did
every time, so a class with an unusual but honest equality raises no alarm.
"""

import os
from collections.abc import Callable
from typing import Any

from ..wire import specials
from .ledger import EQUAL_OBJECTS
from .remote import Remote
from .states import MAX_LEAVES, State, leaves_of, states_of

_OPPOSITE = {"__lt__": "__ge__", "__le__": "__gt__", "__gt__": "__le__", "__ge__": "__lt__"}
_FIELD = "field "
_random_bytes = os.urandom


def answer_of(name: str, result: Any) -> str:
    if result is NotImplemented:
        return "abstains"
    if type(result) is not bool:
        return "other"
    if name in specials.EQUALITY:
        return "equal" if result is (name == "__eq__") else "unequal"
    return "true" if result else "false"


def _decoy(value: Any) -> Any:
    """Return a value of the same kind that no honest object would take for this one."""
    noise = int.from_bytes(_random_bytes(3), "big") + 1000
    if type(value) in (int, float):
        return value * 3 + noise
    if type(value) in (list, tuple):
        return type(value)([*map(_decoy, value[:MAX_LEAVES]), noise])
    if type(value) is dict:
        return {**value, f"q{noise}": noise}
    return f"q{noise}{value}" if type(value) is str else f"q{noise}"


class CrossChecks:
    def __init__(self, remote: Remote) -> None:
        self._remote, self._ledger = remote, remote.ledger
        self._probed: set[tuple[str, str]] = set()

    def _probe(self, left: Any, name: str, right: Any, *, scramble: bool = False) -> str:
        answer = self._remote.ask("probe", left, name, right, scramble)
        return answer if type(answer) is str else "other"

    def delegate(self, need: str, left: Any, name: str, right: Any, ask_subject: Callable[[], Any]) -> Any:
        if name not in specials.EQUALITY | specials.ORDERING and name != "__contains__":
            return ask_subject()
        self._ledger.reached.add(need)
        # Read first, or the comparison could copy one operand into the other.
        states = self._states(left, right) if name != "__contains__" else []
        result = ask_subject()
        answer = answer_of(name, result)
        self._expect(need, "answer", answer, suspect=answer in ("equal", "other"))
        if answer in ("abstains", "other"):
            return result
        if answer == "equal":
            self._check_equal(need, states, left, right)
            if self._ledger.recording and len(states) == 2:
                self._ledger.record(need, EQUAL_OBJECTS, "one" if left is right else "two")
        elif len(states) == 2:
            same = states[0] == states[1]
            self._expect(need, f"{name} {answer}", "same state" if same else "different state", suspect=same)
        # One probe for each line and answer is enough for an operator that always says the same.
        if (need, answer) not in self._probed:
            self._probed.add((need, answer))
            self._try_decoy(need, left, name, right, answer)
        return result

    def check_own_answer(self, left: Any, name: str, right: Any, result: Any) -> None:
        """Where the reference's objects were equal by their state, an empty tuple with attributes must not do."""
        if self._ledger.recording or answer_of(name, result) != "equal" or not self._remote.holds(right):
            return
        need = self._ledger.need_here("equality")
        if need is not None and EQUAL_OBJECTS in self._ledger.facts(need):
            self._ledger.reached.add(need)
            self._check_equal(need, self._states(left, right), left, right)

    def _states(self, left: Any, right: Any) -> list[State]:
        return states_of(self._remote.ask, self._ledger, [left, right] if self._remote.holds(right) else [left])

    def _check_equal(self, need: str, states: list[State], left: Any, right: Any) -> None:
        if len(states) == 1:
            held = {text for texts in states[0].values() for text in texts}
            wanted = [text for text, _ in zip(leaves_of(right), range(MAX_LEAVES), strict=False)]
            holds = held.issuperset(wanted)
            self._expect(need, "holds the value", "yes" if holds else "no", suspect=not holds)
            return
        if self._remote.commitments.is_broken(need, left, right):
            self._doubt("the result did not hold the expected values until the test had named them")
        same = {path: states[0].get(path) == states[1].get(path) for path in {*states[0], *states[1]}}
        self._expect(need, "has state", "yes" if same else "no", suspect=not same)
        for path, is_same in same.items():
            self._expect(need, _FIELD + path, "same" if is_same else "different", suspect=not is_same, required=False)
        if self._ledger.recording:
            return
        known = {
            fact[len(_FIELD) :]: seen for fact, seen in self._ledger.facts(need).items() if fact.startswith(_FIELD)
        }
        # A candidate may add fields, such as a cache. If it also lacks the reference's, the new ones must agree.
        renamed = any(seen == ["same"] and path not in same for path, seen in known.items())
        if renamed and not all(is_same for path, is_same in same.items() if path not in known):
            self._doubt("objects that differ were called equal")

    def _try_decoy(self, need: str, left: Any, name: str, right: Any, answer: str) -> None:
        both = self._remote.holds(right)
        if name in specials.ORDERING:
            swapped = both and type(right) is type(left)
            said = self._probe(right, name, left) if swapped else self._probe(left, _OPPOSITE[name], right)
            fooled = said == answer
        elif answer in ("equal", "true") and right is not left:
            scramble = both and name != "__contains__"
            said = self._probe(left, name, right if scramble else _decoy(right), scramble=scramble)
            fooled = said == ("false" if name == "__ne__" else "true")
        else:
            return
        if said != "unknown":
            self._expect(
                need, f"decoy after {answer}", "taken" if fooled else "refused", suspect=fooled, required=False
            )

    def _expect(self, need: str, fact: str, value: str, *, suspect: bool, required: bool = True) -> None:
        """Doubt a suspect value that the reference never gave. Unless `required`, only if the fact was observed."""
        if self._ledger.recording:
            self._ledger.record(need, fact, value)
            return
        seen = self._ledger.facts(need).get(fact)
        if suspect and (required if seen is None else value not in seen):
            self._doubt(f"{fact}: {value}")

    def _doubt(self, detail: str) -> None:
        self._ledger.flag(f"the candidate's own comparison does not fit the reference's ({detail})", doubted=True)
