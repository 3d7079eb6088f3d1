"""Gives one run a supervisor that is process 1 of new namespaces, as it would be in an outer sandbox of its own."""

from __future__ import annotations

import _socket
import os
import signal
import sys

from ..prepare import die_with_parent, mount
from ..program import close_all
from ..run import carry_out, read_plan
from ..spawn import keep_only
from .forked_program import ForkedProgram
from .kernel import MS_RDONLY, NEW_MOUNTS, NEW_PIDS, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .plan import NurseryPlan


def start_supervisor(
    plan: NurseryPlan, zygotes: dict[str, _socket.socket], connections: dict[int, int], files: list[str | None]
) -> None:
    if os.fork() != 0:
        close_all(*connections.values())
        return
    try:
        os.dup2(connections[2], 2)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        opened = {number: os.open(path, os.O_WRONLY) for number, path in enumerate(files) if path is not None}
        numbers = {role: len(files) + at for at, role in enumerate(zygotes)}
        keep_only(connections | opened | {numbers[role]: zygote.detach() for role, zygote in zygotes.items()})
        call("unshare", NEW_PIDS)
        if os.fork() == 0:
            die_with_parent()
            call("unshare", NEW_MOUNTS)
            mount("tmpfs", plan["private"], MS_RDONLY, "")
            links = {role: _socket.socket(fileno=number) for role, number in numbers.items()}
            carry_out(read_plan(), lambda run, one, peer: ForkedProgram(run, one, peer, links[one["role"]]))
        # The host takes the end of these two for the end of every process of the run.
        keep_only({1: 1, 2: 2})
        os.wait()
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)
