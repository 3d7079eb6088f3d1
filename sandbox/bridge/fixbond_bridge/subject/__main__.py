"""Lays out the candidate's tree and serves the judge. No candidate code runs until the judge imports it."""

import os
import sys
from typing import NoReturn

from ..bundle import install, receive_bundle
from ..places import PEER_DESCRIPTOR
from ..wire.lanes import accept_lanes
from .subject import Subject


def _leave(_cause: str) -> NoReturn:
    os._exit(0)


def main() -> None:
    install(receive_bundle())
    sys.argv[:] = ["pytest"]
    lanes = accept_lanes(PEER_DESCRIPTOR, _leave)
    Subject(lanes).peer.serve(lanes.main)


main()
