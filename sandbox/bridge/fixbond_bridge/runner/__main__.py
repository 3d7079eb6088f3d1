"""Runs tests in the same process as the code under test, which can therefore forge every event."""

from ..bundle import install, receive_bundle
from ..loading import begin_loading, end_loading


def main() -> None:
    bundle = receive_bundle()
    # Before pytest loads, so that a repo which pytest itself depends on is the one that gets tested.
    install(bundle)

    begin_loading()
    from .reporter import Reporter
    from .session import run_session

    end_loading()
    run_session(bundle.orders, Reporter(bundle.orders), dict)


main()
