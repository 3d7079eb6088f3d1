"""One program in an inner sandbox: bubblewrap's monitor, below it the sandbox's process 1, and below that Python."""

from __future__ import annotations

import json
import os
import resource
import signal

from .spawn import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .plan import Plan, ProgramPlan

INPUT, PEER, EVENTS, SECCOMP, STATUS, GATE = range(3, 9)


class Program:
    #: How many processes the sandbox has while the program starts none.
    own_processes = 2

    def __init__(self, run: Plan, plan: ProgramPlan, peer: int | None) -> None:
        self.plan = plan
        self.output_limit = run["outputBytes"]
        self.tail = b""
        self.status_text = b""
        self.init: int | None = None
        self.monitor_status: int | None = None
        self.stopped = False
        self.peak_bytes = 0
        self.over_memory = False

        self.output, output = os.pipe()
        given = {
            0: os.open(os.devnull, os.O_RDONLY),
            1: output,
            2: output,
            INPUT: plan["input"],
            PEER: peer,
            EVENTS: plan["events"],
        }
        #: What to call when a descriptor can be read, for as long as that returns true.
        self.readers: dict[int, Callable[[], bool]] = {self.output: self.read_output}
        self.start(run["bwrap"], {number: source for number, source in given.items() if source is not None})

    def start(self, bwrap: str, descriptors: dict[int, int]) -> None:
        self.open_sandbox(bwrap, self.plan["command"], descriptors)
        # A copy kept here would hide the program's death from its peer.
        close_all(*descriptors.values(), *self.plan["cgroups"])

    def open_sandbox(self, bwrap: str, command: list[str], descriptors: dict[int, int]) -> None:
        self.status, status = os.pipe()
        gate, self.gate = os.pipe()
        wires = {SECCOMP: pipe_holding(bytes.fromhex(self.plan["seccomp"])), STATUS: status, GATE: gate}
        wiring = ["--seccomp", str(SECCOMP), "--json-status-fd", str(STATUS), "--block-fd", str(GATE)]
        argv = [bwrap, *self.plan["options"], *wiring, "--", *command]
        self.monitor = spawn(argv, descriptors | wires, self.plan["cgroups"])
        self.readers[self.status] = self.read_status
        close_all(*wires.values())

    def roots(self) -> list[int | None]:
        """The sandbox's processes are these and their descendants."""
        return [self.init]

    def read_output(self) -> bool:
        chunk = os.read(self.output, 1 << 16)
        self.tail = (self.tail + chunk)[-self.output_limit :]
        return bool(chunk)

    def read_status(self) -> bool:
        """Only the monitor holds this pipe, so its end is the monitor's."""
        chunk = os.read(self.status, 1 << 12)
        self.status_text += chunk
        if not chunk:
            self.monitor_status = self.reap(self.monitor)
            # --die-with-parent is not enough: process 1 is within the program's reach, and may not have set it yet.
            self.kill_init()
        elif self.init is None and b"\n" in self.status_text:
            self.init = json.loads(self.status_text.splitlines()[0])["child-pid"]
            self.release(self.init)
        return bool(chunk)

    def release(self, init: int) -> None:
        """Set after the user namespace exists, RLIMIT_NPROC counts this sandbox and not all that the user runs."""
        try:
            set_limits(init, self.plan["rlimits"])
            os.write(self.gate, b"1")
        except (ProcessLookupError, BrokenPipeError):
            # bubblewrap failed to set the sandbox up, and its monitor is about to say so.
            return

    def stop(self) -> None:
        """Killing process 1 empties the sandbox, and leaves the monitor to report."""
        if self.monitor_status is None and self.init is not None and not self.stopped:
            self.stopped = True
            self.kill_init()

    def kill_init(self) -> None:
        try:
            if self.init is not None:
                os.kill(self.init, signal.SIGKILL)
        except ProcessLookupError:
            return

    def reap(self, pid: int) -> int:
        _, status, usage = os.wait4(pid, 0)
        self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024)
        return os.waitstatus_to_exitcode(status)

    def started(self) -> bool:
        """bubblewrap writes this only for a command that it managed to execute, and only once that has ended."""
        return b'"exit-code"' in self.status_text

    def broke(self) -> bool:
        return self.monitor_status is not None and not self.started()

    def report(self) -> dict[str, object]:
        return {
            "status": self.monitor_status,
            "started": self.started(),
            "stopped": self.stopped,
            "overMemory": self.over_memory,
            "peakBytes": self.peak_bytes,
            "output": self.tail.decode(errors="replace"),
        }


def set_limits(pid: int, rlimits: dict[str, int]) -> None:
    for name, wanted in rlimits.items():
        kind = getattr(resource, name)
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.prlimit(pid, kind, (limit, limit))


def close_all(*descriptors: int) -> None:
    for descriptor in set(descriptors):
        os.close(descriptor)


def pipe_holding(content: bytes) -> int:
    reader, writer = os.pipe()
    os.write(writer, content)
    os.close(writer)
    return reader
