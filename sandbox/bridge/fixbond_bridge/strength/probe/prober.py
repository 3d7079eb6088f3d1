"""Takes the place of pytest's loop over the tests.

On the reference it explores: it runs each script as written, and then with one input varied at a time. On any other
tree it replays those runs. Limits are in processor time, so that a busy host finds the same inputs.
"""

import builtins
import contextlib
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pytest

from ...runner.events import emit
from ...runner.reporter import Reporter
from ..source import brief
from .calls import Calls
from .examples import examples_in
from .instrument import HOOK
from .recorder import Recorder, Sight, Variation
from .scripts import Script, TestScripts, example_script, names_for_examples
from .supervised import Job, run_supervised
from .variants import in_turns, variants

#: The seconds and sights that one run may take.
_AS_WRITTEN, _SAMPLED, _VARIED = (3.0, 1000), (0.2, 1000), (0.1, 100)
_HIDDEN_SECONDS, _REGRESSION_SECONDS, _VARYING_SECONDS, _REPLAY_SECONDS = 6.0, 1.0, 2.0, 10.0
_MOST_REGRESSION_TESTS, _MOST_VARIATIONS = 20, 1500

Runs = Iterator[tuple[Script, Variation]]


class Prober(Reporter):
    def __init__(self, orders: dict[str, Any], calls: Calls) -> None:
        super().__init__(orders)
        self._orders, self._calls = orders, calls
        self._tests = TestScripts()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        orders = self._orders
        items = {item.nodeid: item for item in session.items}
        names = names_for_examples(orders["changedFiles"], [id.partition("::")[0] for id in orders["hidden"]])
        texts = examples_in(orders["report"])
        examples = [one for at, text in enumerate(texts) if (one := example_script(f"bug.md#{at}", text, names))]
        if orders["replay"] is None:
            self._explore(examples, items)
        else:
            wanted = {id for id, _ in orders["replay"]}
            tests = filter(None, (self._tests.of(item) for id, item in items.items() if id in wanted))
            self._replay({script.id: script for script in (*examples, *tests)})
        return True

    def _explore(self, examples: list[Script], items: dict[str, pytest.Item]) -> None:
        self._calls.is_watching = True
        hidden = (self._tests.of(items[id]) for id in self._orders["hidden"] if id in items)
        rows = [self._survey(script, self._run(script, None, _AS_WRITTEN)) for script in examples]
        for script in _for(_HIDDEN_SECONDS, filter(None, hidden)):
            rows.append(self._survey(script, self._run(script, None, _AS_WRITTEN)))
        rows += islice(self._regression_rows(items), _MOST_REGRESSION_TESTS)
        emit("reached", lines={path: sorted(lines) for path, lines in self._calls.reached.items()})

        self._calls.is_watching = False
        runs = islice(in_turns(rows), _MOST_VARIATIONS)
        run_supervised([self._job(script, variation) for script, variation in runs], _VARYING_SECONDS)

    def _regression_rows(self, items: dict[str, pytest.Item]) -> Iterator[Runs]:
        """The repo's tests have inputs for changed functions that no hidden test calls."""
        hidden = set(self._orders["hidden"])
        others = [item for id, item in items.items() if id not in hidden and self._calls.names]
        others.sort(key=lambda item: self._calls.names.isdisjoint(_names_used_by(item)))
        for item in _for(_REGRESSION_SECONDS, iter(others)):
            if script := self._tests.of(item):
                recorder = self._run(script, None, _SAMPLED)
                if self._calls.entered:
                    yield self._survey(script, recorder)

    def _survey(self, script: Script, recorder: Recorder) -> Runs:
        self._report(script, None, recorder)
        counts = {site: len(variants(value)) for site, value in recorder.inputs.items()}
        return in_turns([[(script, Variation(site, at)) for at in range(count)] for site, count in counts.items()])

    def _replay(self, scripts: dict[str, Script]) -> None:
        runs = [(scripts[id], varied and Variation(*varied)) for id, varied in self._orders["replay"] if id in scripts]
        run_supervised([self._job(script, variation) for script, variation in runs], _REPLAY_SECONDS)

    def _job(self, script: Script, variation: Variation | None) -> Job:
        allowance = _VARIED if variation else _AS_WRITTEN if script.id in self._orders["hidden"] else _SAMPLED
        return lambda: self._report(script, variation, self._run(script, variation, allowance))

    def _run(self, script: Script, variation: Variation | None, allowance: tuple[float, int]) -> Recorder:
        recorder = Recorder(variation, *allowance, self._calls)
        setattr(builtins, HOOK, recorder)
        with contextlib.suppress(Exception):
            script.run()
        return recorder

    def _report(self, script: Script, variation: Variation | None, recorder: Recorder) -> None:
        is_exploring = self._orders["replay"] is None
        sights = [
            [sight.span, sight.value, sight.is_accident, _code_of(script, sight, recorder) if is_exploring else ""]
            for sight in recorder.sights
        ]
        calls = self._calls.made if self._calls.is_watching else []
        emit(
            "trace",
            script=script.id,
            variation=variation,
            input=_input_of(script, recorder),
            sights=sights,
            calls=calls,
        )


def _for(seconds: float, things: Iterator[Any]) -> Iterator[Any]:
    end = time.process_time() + seconds
    while time.process_time() < end and (thing := next(things, None)) is not None:
        yield thing


def _names_used_by(item: pytest.Item) -> tuple[str, ...]:
    return getattr(getattr(getattr(item, "function", None), "__code__", None), "co_names", ())


def _code_of(script: Script, sight: Sight, recorder: Recorder) -> str:
    """Return what was evaluated, with a varied literal as it was given."""
    (start, end), text = sight.span, script.source.text
    if recorder.varied:
        (first, last), name, value = recorder.varied
        if name is None and start <= first and last <= end:
            return brief(text[start:first] + value + text[last:end], 200)
    return brief(text[start:end], 200)


def _input_of(script: Script, recorder: Recorder) -> str:
    if not recorder.varied:
        return ""
    (start, end), name, value = recorder.varied
    return f"{name} = {value}" if name else f"{value} for {brief(script.source.text[start:end], 60)}"
