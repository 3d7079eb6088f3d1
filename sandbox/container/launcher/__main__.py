"""Carries out the host's orders, and reports."""

import json
import os
import signal
import sys

from .kernel import set_dumpable
from .meeting import meet
from .program import Program
from .watch import watch


def tell(message: object) -> None:
    print(json.dumps(message), file=sys.stderr, flush=True)


def read_cgroup(names: list[str]) -> dict[str, str]:
    """A runtime with a kernel of its own shows no cgroup."""
    texts = {}
    for name in names:
        for path in filter(os.path.exists, (f"/sys/fs/cgroup/memory/{name}", f"/sys/fs/cgroup/{name}")):
            with open(path, "rb") as file:
                texts[name] = file.read().decode()
    return texts


def main() -> None:
    # The program runs as the same user. Now it can open neither our memory nor our descriptors,
    set_dumpable(False)
    # and the kernel gives process 1 only the signals that it handles.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)
    orders = json.loads(sys.stdin.buffer.readline())
    is_judge = orders["role"] == "judge"
    peer, to_relay = meet(is_judge) if orders["paired"] else (None, [])
    tell({"ready": True})
    program = Program(orders, peer)
    if to_relay:
        # It would double the start-up time of every other run.
        from .relay import Relay

        relay = Relay(is_judge, to_relay)
    watch(program, orders["inputBytes"])
    if to_relay and not is_judge and not program.stopped:
        relay.flush()
    tell({"program": program.report(), "cgroup": read_cgroup(orders["cgroupFiles"])})
    os._exit(0)


main()
