"""Runs the task's tests against the subject."""

# ruff: noqa: E402
from ..loading import begin_loading, end_loading

begin_loading()

import os
import sys
from typing import NoReturn

from ..bundle import import_roots, receive_bundle, set_search_paths, unpack
from ..places import INSTALLED, PEER_DESCRIPTOR
from ..runner.events import emit
from ..runner.preload import preload_pytest
from ..runner.session import run_session
from ..wire.lanes import TOO_MANY_THREADS, offer_lanes
from .blank_arrays import blank_empty_arrays
from .changes import Changes
from .evaluation import guard_evaluation
from .files import FileGuard
from .guards import install_guards
from .imports import Importer
from .judge import Judge
from .ledger import Ledger
from .library_calls import forward_library_calls
from .own_files import OwnFiles
from .pickles import guard_pickles
from .plugin import BridgedReporter
from .property_tests import adapt_hypothesis
from .sources import lay_out_tests
from .subprocesses import forward_subprocesses
from .test_code import TestCode


def _subject_lost(cause: str) -> NoReturn:
    if cause == TOO_MANY_THREADS:
        emit("flagged", id="", declined=True, remark="the bridge has no room for so many threads")
    # Said here, and not by an exception, which a test could catch.
    emit("subject_lost", cause=cause)
    os._exit(0)


def _hide_own_frames() -> None:
    """A failure is shown as plain pytest would show it."""
    for name, module in sys.modules.items():
        if name.startswith("fixbond_bridge."):
            vars(module)["__tracebackhide__"] = True


def main() -> None:
    end_loading()
    bundle = receive_bundle()
    orders = bundle.orders
    sources = lay_out_tests(bundle.trees["repo"], bundle.trees["hidden"])
    unpack(bundle.trees["installed"], INSTALLED)
    set_search_paths(bundle)

    tests = TestCode(orders["testFiles"], import_roots(bundle))
    ledger = Ledger(tests, orders["delegations"])
    judge = Judge(offer_lanes(PEER_DESCRIPTOR, _subject_lost), tests, ledger)

    def exists_in_subject(path: str) -> bool:
        return judge.ask("call_named", "posixpath", "lexists", None, path) is True

    files = FileGuard(ledger, OwnFiles(tests, ledger, orders, exists_in_subject))
    files.install()
    install_guards(tests, ledger, files, guard_pickles(judge))
    guard_evaluation(judge)
    forward_subprocesses(judge)
    forward_library_calls(judge)
    judge.on_import.add("hypothesis", adapt_hypothesis)
    judge.on_import.add("numpy", blank_empty_arrays)
    Importer(judge, any_import=not orders["proven"]).install()

    changes = Changes(sources, bundle.trees["repo"], bundle.trees["hidden"])
    reporter = BridgedReporter(orders, judge, changes)
    run_session(orders, reporter, lambda: {"delegations": judge.recorded()})


# All up to here may be done once for many runs, in an environment with pytest alone. See `Program.preload`.
_hide_own_frames()
preload_pytest()
if __name__ == "__main__":
    main()
