"""Runs tests in the same process as the code under test, which can therefore forge every event."""

from ..bundle import install, receive_bundle


def main() -> None:
    bundle = receive_bundle()
    # Before pytest loads, so that a repo which pytest itself depends on is the one that gets tested.
    install(bundle)

    from .reporter import Reporter
    from .session import run_session

    run_session(bundle.orders, Reporter(bundle.orders), dict)


main()
