"""Runs in one process with the hidden tests, so it is never given a candidate."""

import signal

from ...bundle import install, receive_bundle
from ...loading import begin_loading, end_loading


def main() -> None:
    bundle = receive_bundle()
    orders = bundle.orders
    install(bundle)
    # Only a supervised child may be ended for its time.
    signal.signal(signal.SIGVTALRM, signal.SIG_IGN)

    begin_loading()
    from ...runner.session import run_session
    from ..changes import changes_of
    from .calls import Calls
    from .prober import Prober

    calls = Calls(changes_of(bundle.trees["base"], bundle.trees["reference"]), orders["testFiles"])
    end_loading()
    run_session(orders, Prober(orders, calls), dict)


main()
