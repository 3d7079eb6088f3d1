"""Runs the module that its argument names, and prints where the processor's time went when the process ends."""

import json
import os
import runpy
import select
import signal
import socket
import sys
import time
from collections import defaultdict
from types import FrameType

INTERVAL = 0.002
PEER_DESCRIPTOR = 4
#: A sample goes to the innermost frame whose file is in one of these places.
PARTS = (
    ("/wire/lanes.py", "socket"),
    ("/wire/lookout.py", "socket"),
    ("/fixbond_bridge/wire/", "codec and links"),
    ("/subject/probes.py", "forks and subprocesses"),
    ("/fixbond_bridge/runner/", "pytest"),
    ("/__main__.py", "start"),
    ("/fixbond_bridge/", "proxies and guards"),
    ("/repo/", "tests and code"),
    ("/_pytest/", "pytest"),
    ("/pluggy/", "pytest"),
    ("importlib._bootstrap", "imports"),
)
#: Its frames stand in for `compile` and `exec`, whose time is their caller's.
PASSED_OVER = "/judge/evaluation.py"

module, process, leave, clock = sys.argv.pop(), os.getpid(), os._exit, time.process_time
seconds: defaultdict[str, float] = defaultdict(float)
counted = 0.0
reported = False


def part_of(frame: FrameType | None) -> str:
    while frame is not None:
        path = frame.f_code.co_filename
        for place, part in PARTS:
            if place in path and not path.endswith(PASSED_OVER):
                return part
        frame = frame.f_back
    return "start"


def sample(_signal: int, frame: FrameType | None) -> None:
    global counted
    spent = clock() - counted
    seconds[part_of(frame)] += spent
    counted = clock()


def report_and_leave(status: int) -> None:
    global reported
    if os.getpid() == process and not reported:
        reported = True
        signal.setitimer(signal.ITIMER_PROF, 0)
        seconds["forks and subprocesses"] += sum(os.times()[2:4])
        os.write(1, f"\nseconds {json.dumps(seconds)}\n".encode())
        if module.endswith("judge"):
            # The run ends with the judge. So it lets the subject end first, and then comes here again.
            socket.socket(fileno=os.dup(PEER_DESCRIPTOR)).shutdown(socket.SHUT_WR)
            select.select([], [], [], 30)
    leave(status)


os._exit = report_and_leave  # type: ignore[assignment]
signal.signal(signal.SIGPROF, sample)
signal.setitimer(signal.ITIMER_PROF, INTERVAL, INTERVAL)
runpy.run_module(module, run_name="__main__", alter_sys=True)
