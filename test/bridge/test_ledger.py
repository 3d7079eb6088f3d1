import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "sandbox/bridge"))

from fixbond_bridge.judge import test_code
from fixbond_bridge.judge.ledger import Ledger


def test_a_pause_does_not_cover_what_the_subject_asks_in_another_thread():
    ledger = Ledger(test_code.TestCode([], []), {})
    with ledger.paused(), ThreadPoolExecutor() as pool:
        assert not ledger.is_new("change of folder")
        assert pool.submit(ledger.is_new, "change of folder").result()
    assert ledger.is_new("change of folder")
