"""Times calls and bare round trips between the same two processes, in short turns, so that both meet the same load."""

import json
import os
import socket
import statistics
import time
from collections.abc import Callable

import callee
from callee import Account, add

TURNS = 40
REPEATS = 50
PATH = "/tmp/echo"


def microseconds_each(actions: dict[str, Callable[[], object]]) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in actions}
    clock = time.perf_counter
    for _ in range(TURNS):
        for name, action in actions.items():
            for _ in range(REPEATS):
                started = clock()
                action()
                times[name].append(clock() - started)
    return {name: statistics.median(seconds) * 1e6 for name, seconds in times.items()}


def test_calls() -> None:
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(PATH)
        listener.listen()
        callee.start_echo(PATH)
        descriptor = listener.accept()[0].detach()
    read, write, message, account = os.read, os.write, bytes(40), Account()
    actions = {
        "bare": lambda: write(descriptor, message) and read(descriptor, 256),
        "add(1, 2)": lambda: add(1, 2),
        "module.add(1, 2)": lambda: callee.add(1, 2),
        "account.balance": lambda: account.balance,
        "account.plus(1)": lambda: account.plus(1),
        "add([1, 2], [3])": lambda: add([1, 2], [3]),
    }
    assert [action() for action in actions.values()] == [message, 3, 3, 3, 4, [1, 2, 3]]

    placed = {"free": microseconds_each(actions)}
    core = (min(os.sched_getaffinity(0)),)
    os.sched_setaffinity(0, core)
    callee.keep_to(core)
    placed["together"] = microseconds_each(actions)
    write(1, f"\ntimes {json.dumps(placed)}\n".encode())
