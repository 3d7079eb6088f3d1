"""Lays out the candidate's tree and serves the judge. No candidate code runs until the judge imports it."""

# ruff: noqa: E402
from ..loading import begin_loading, end_loading

begin_loading()

import os
import sys
from typing import NoReturn

from ..bundle import install, receive_bundle
from ..places import PEER_DESCRIPTOR
from ..wire.lanes import accept_lanes
from .exact_types import show_exact_types
from .subject import Subject


def _leave(_cause: str) -> NoReturn:
    os._exit(0)


def main() -> None:
    end_loading()
    install(receive_bundle())
    show_exact_types()
    sys.argv[:] = ["pytest"]
    lanes = accept_lanes(PEER_DESCRIPTOR, _leave)
    Subject(lanes).peer.serve(lanes.main)


# All up to here may be done once for many runs, in an environment with pytest alone. See `Program.preload`.
if __name__ == "__main__":
    main()
