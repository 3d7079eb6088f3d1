"""The program: the launcher's child, with exactly the descriptors and limits that it is meant to have."""

from __future__ import annotations

import contextlib
import fcntl
import os
import signal

from .kernel import install_filter, set_dumpable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from .orders import Orders

INPUT, PEER, EVENTS = 3, 4, 5
STANDARD_OUTPUT = 1
FIRST_SPARE = 64


class Program:
    def __init__(self, orders: Orders, peer: int | None) -> None:
        self.output_limit = orders["outputBytes"]
        self.tail = b""
        self.status: int | None = None
        self.stopped = False
        self.peak_bytes = 0

        os.mkdir(orders["variables"]["HOME"])
        source, self.input = os.pipe()
        self.output, output = os.pipe()
        given = {0: os.open(os.devnull, os.O_RDONLY), 1: output, 2: output, INPUT: source, PEER: peer}
        given[EVENTS] = STANDARD_OUTPUT if orders["role"] == "judge" else None
        descriptors = {number: source for number, source in given.items() if source is not None}
        # Executing closes this pipe, so only the launcher's own code can write to it.
        failure, complaint = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            become(orders, descriptors, complaint)
        # A copy kept here would hide the program's death from its peer.
        for descriptor in {*descriptors.values(), complaint} - {STANDARD_OUTPUT}:
            os.close(descriptor)
        self.failure = os.read(failure, 1 << 12)
        os.set_blocking(self.input, False)
        os.set_blocking(self.output, False)

    def read_output(self) -> bool:
        chunk = os.read(self.output, 1 << 16)
        self.tail = (self.tail + chunk)[-self.output_limit :]
        return bool(chunk)

    def reap(self, options: int) -> bool:
        """Collects one process that has ended. Every orphan of the container comes to process 1."""
        try:
            pid, status, usage = os.wait4(-1, options)
        except ChildProcessError:
            return False
        if pid == self.pid and self.status is None:
            code = os.waitstatus_to_exitcode(status)
            self.status = code if code >= 0 else 128 - code
        self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024 if pid else 0)
        return pid != 0

    def end(self) -> None:
        """Empties the container."""
        self.stopped = self.status is None
        while True:
            with contextlib.suppress(ProcessLookupError):
                os.kill(-1, signal.SIGKILL)
            if not self.reap(0):
                break
        # The peer may hold a copy of the pipe, so there may be no end to wait for.
        with contextlib.suppress(BlockingIOError):
            while self.read_output():
                pass

    def report(self) -> dict[str, object]:
        return {
            "status": self.status,
            "started": not self.failure,
            "stopped": self.stopped and not self.failure,
            "overMemory": False,
            "peakBytes": self.peak_bytes,
            "output": (self.failure or self.tail).decode(errors="replace"),
        }


def become(orders: Orders, descriptors: dict[int, int], complaint: int) -> NoReturn:
    try:
        complaint = fcntl.fcntl(complaint, fcntl.F_DUPFD_CLOEXEC, FIRST_SPARE)
        spares = {number: fcntl.fcntl(old, fcntl.F_DUPFD_CLOEXEC, FIRST_SPARE) for number, old in descriptors.items()}
        os.closerange(0, FIRST_SPARE)
        for number, spare in spares.items():
            os.dup2(spare, number)
        os.setsid()
        os.chdir(orders["variables"]["PWD"])
        confine(orders)
        # Python ignores these, and a child would inherit that.
        for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored, signal.SIG_DFL)
        os.execve(orders["command"][0], orders["command"], orders["variables"])
    except BaseException as error:
        os.write(complaint, f"cannot start {orders['command'][0]}: {error}".encode())
    finally:
        os._exit(1)


def confine(orders: Orders) -> None:
    # At the memory limit the kernel then kills the program and not the launcher, which has yet to report.
    set_dumpable(True)
    with open("/proc/self/oom_score_adj", "wb") as file:
        file.write(b"1000")
    install_filter(bytes.fromhex(orders["seccomp"]))
