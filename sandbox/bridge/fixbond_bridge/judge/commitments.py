"""Has the subject say what a result holds before it learns what the test expects.

In `bump(v) == Version(4, 10, 0)` the subject builds the expected object, and could then claim that its result has the
same state. So the judge reads the result's state before that call. Where the reference's held the constructor's
arguments by then, the candidate's must hold them too, in the same places.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from json import dumps, loads
from typing import Any
from zlib import crc32

from ..wire.calls import flatten
from .ledger import Ledger
from .states import MAX_LEAVES, State, leaves_of, states_of

#: For each path of a state, and each value there, the argument that it equals.
Layout = dict[str, list[int | None]]

_MAX_COMPARISONS_AT_A_LINE, _MAX_CALLS_AT_A_LINE = 20, 60
# A candidate may leave more objects alive than the reference did.
_RECENT_WHEN_RECORDING, _RECENT_WHEN_JUDGING = 16, 64


@dataclass
class _Construction:
    need: str
    arguments: list[str]
    #: What other objects held just before it, by their numbers.
    states: dict[int, State]
    is_compared: bool = False

    @property
    def fact(self) -> str:
        return f"{crc32(dumps(self.arguments).encode()):x}"


def _has_own_equality(cls: type) -> bool:
    return type.__getattribute__(cls, "__eq__") is not object.__eq__


class Commitments:
    def __init__(
        self, ask: Callable[..., Any], ledger: Ledger, numbers: dict[int, int], newest: Callable[[int], list[Any]]
    ) -> None:
        self._ask, self._ledger, self._numbers, self._newest = ask, ledger, numbers, newest
        self._made: dict[int, _Construction] = {}
        self._counts: Counter[str] = Counter()
        self._named: set[tuple[str, ...]] = set()

    def end_test(self) -> None:
        self._made, self._counts, self._named = {}, Counter(), set()

    def construct(self, cls: type, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call a class of the subject's."""
        construction = self._commit(cls, (*args, *kwargs.values()))
        made = self._ask("call", cls, *flatten(args, kwargs))
        if construction is not None and id(made) in self._numbers:
            self._made[self._numbers[id(made)]] = construction
        return made

    def _commit(self, cls: type, values: tuple[Any, ...]) -> _Construction | None:
        ledger = self._ledger
        need = ledger.need_here("expected object") if values and ledger.test else None
        if need is None or not (_has_own_equality(cls) if ledger.recording else ledger.facts(need)):
            return None
        self._counts[need] += 1
        if self._counts[need] > _MAX_CALLS_AT_A_LINE:
            return None
        arguments = (*islice(leaves_of(values), MAX_LEAVES),)
        # The subject has seen these already. The reference may return that very object, where an honest patch need not.
        if ledger.recording and arguments in self._named:
            return None
        self._named.add(arguments)
        recent = self._newest(_RECENT_WHEN_RECORDING if ledger.recording else _RECENT_WHEN_JUDGING)
        others = [other for other in recent if _has_own_equality(type(other))]
        if not others:
            return None
        numbers = (self._numbers[id(other)] for other in others)
        try:
            states = dict(zip(numbers, states_of(self._ask, ledger, others), strict=True))
        except Exception:
            # The test did not ask for this, so it must not fail by it. The comparison then finds nothing held.
            return None
        return _Construction(need, [*arguments], states)

    def _find(self, left: Any, right: Any) -> Iterator[tuple[_Construction, State]]:
        first, second = (self._numbers[id(operand)] for operand in (left, right))
        for result, expected in ((first, second), (second, first)):
            construction = self._made.get(expected)
            if construction is not None and result in construction.states:
                yield construction, construction.states[result]

    def is_broken(self, need: str, left: Any, right: Any) -> bool:
        """Tell whether one of two equal objects held the other's arguments in time only with the reference."""
        self._counts[need] += 1
        found = [(construction, state, construction.is_compared) for construction, state in self._find(left, right)]
        for construction, _, _ in found:
            construction.is_compared = True
        if self._counts[need] > _MAX_COMPARISONS_AT_A_LINE:
            return False
        fact = f"held beforehand {self._counts[need]}"
        # A liar could bring back the two objects of an earlier comparison, which it had right.
        repeats = [is_repeat for construction, state, is_repeat in found if self._holds(construction, state)]
        held = "no" if not repeats else "again" if all(repeats) else "yes"
        if self._ledger.recording:
            self._ledger.record(need, fact, held)
        seen = self._ledger.facts(need).get(fact, ["no"])
        return held != "yes" and held not in seen and "no" not in seen

    def _holds(self, construction: _Construction, state: State) -> bool:
        arguments = construction.arguments
        if not self._ledger.recording:
            # Arguments that screening never saw, such as random ones, have no layout to hold them against.
            layouts = self._ledger.facts(construction.need).get(construction.fact, ["{}"])
            return any(_fits(loads(layout), arguments, state) for layout in layouts)
        texts = [text for found in state.values() for text in found]
        if len(texts) > MAX_LEAVES or not arguments or not set(texts).issuperset(arguments):
            return False
        layout = {
            path: [arguments.index(t) if t in arguments else None for t in found] for path, found in state.items()
        }
        self._ledger.record(construction.need, construction.fact, dumps(layout))
        return True


def _fits(layout: Layout, arguments: list[str], state: State) -> bool:
    """Fields may be added or renamed, but not both: among spare fields, a liar could hide several guesses."""
    gone = [place for path, places in layout.items() if path not in state for place in places]
    new = tuple(text for path, found in state.items() if path not in layout for text in found)
    pairs = [(gone, new), *((places, state[path]) for path, places in layout.items() if path in state)]
    return all(
        len(places) == len(found)
        and all(place is None or arguments[place] == text for place, text in zip(places, found, strict=True))
        for places, found in pairs
        if any(place is not None for place in places)
    )
