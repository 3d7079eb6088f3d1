import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "sandbox/bridge"))

from fixbond_bridge.wire import lookout


@pytest.fixture
def watch(monkeypatch):
    """Gives, for each wait, whether it was watched. An answer comes after so many looks, or never."""

    def watch(answers, cores=2):
        monkeypatch.setattr(lookout.os, "sched_getaffinity", lambda _: range(cores))
        watcher, watched = lookout.Lookout(9), []
        for answer in answers:
            looks = []

            def select(descriptors, *_, looks=looks, answer=answer):
                looks.append(descriptors)
                return (descriptors if len(looks) == answer else ()), (), ()

            monkeypatch.setattr(lookout, "select", select)
            watcher.linger()
            assert len(looks) in (0, answer or 300)
            watched.append(bool(looks))
        return watched

    return watch


def test_quick_answers_are_always_watched_for(watch):
    assert all(watch([5] * 100))


def test_a_slow_side_is_seldom_watched(watch):
    assert sum(watch([None] * 10_000)) < 25


def test_watching_resumes_when_answers_are_quick_again(watch):
    assert all(watch([None] * 10_000 + [5] * 1_100)[-50:])


def test_one_core_is_never_spent_on_watching(watch):
    assert not any(watch([5] * 100, cores=1))
