"""A program that enters its sandbox as a fork of a zygote. bubblewrap makes the sandbox, and a shell keeps it open."""

from __future__ import annotations

import _socket
import json
import os
import signal

from ..program import Program, close_all, set_limits
from .messages import pair, receive, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan, ProgramPlan

KEEPER = ["/bin/sh", "-c", "echo; read line"]
NAMESPACES = ("user", "mnt", "pid", "net", "ipc", "uts", "cgroup")
UNPRIVILEGED = [b"\nNoNewPrivs:\t1\n", b"\nSeccomp:\t2\n"]
UNPRIVILEGED += [b"\nCap%s:\t%s\n" % (kind, b"0" * 16) for kind in (b"Inh", b"Prm", b"Eff", b"Bnd", b"Amb")]


class ForkedProgram(Program):
    own_processes = 3

    def __init__(self, run: Plan, plan: ProgramPlan, peer: int | None, zygote: _socket.socket) -> None:
        self.zygote = zygote
        self.pid: int | None = None
        self.exit_status: int | None = None
        self.orphaned = False
        super().__init__(run, plan, peer)

    def start(self, bwrap: str, descriptors: dict[int, int]) -> None:
        self.descriptors = descriptors
        silence, self.never_written = os.pipe()
        self.ready, ready = os.pipe()
        self.open_sandbox(bwrap, KEEPER, {0: silence, 1: ready, 2: descriptors[2]})
        close_all(silence, ready)
        self.link, self.far_end = pair()
        # The kernel then says which process sent each message.
        self.link.setsockopt(_socket.SOL_SOCKET, _socket.SO_PASSCRED, 1)
        self.readers |= {self.ready: self.read_ready, self.link.fileno(): self.read_link}

    def read_ready(self) -> bool:
        """The keeper speaks once bubblewrap has finished. Nothing untrusted is in the sandbox yet."""
        held = [*self.descriptors.values(), *self.plan["cgroups"]]
        try:
            if os.read(self.ready, 1):
                for name in NAMESPACES:
                    held.append(os.open(f"/proc/{self.init}/ns/{name}", os.O_RDONLY))
                order = {
                    "arguments": self.plan["command"][1:],
                    "seccomp": self.plan["seccomp"],
                    "numbers": list(self.descriptors),
                    "namespaces": NAMESPACES,
                }
                # Only the fork reads the order, so a run leaves nothing in the zygote.
                send(self.link, json.dumps(order).encode(), held)
                send(self.zygote, b"!", [self.far_end.fileno()])
        except OSError as error:
            self.tail += f"cannot reach the zygote: {error}\n".encode()
        self.far_end.close()
        close_all(*held)
        return False

    def read_link(self) -> bool:
        """The fork says that it is inside. Later its parent, which stays outside, says how it ended."""
        message, sender = receive(self.link)
        if message == b"inside":
            self.admit(sender[0])
            return True
        if message:
            self.exit_status, peak_bytes = json.loads(message)
            self.peak_bytes = max(self.peak_bytes, peak_bytes)
        else:
            # No program can see its parent, so one that says nothing was killed from outside.
            self.orphaned = self.started() and self.exit_status is None
        self.kill_init()
        return bool(message)

    def admit(self, pid: int) -> None:
        """Lets the fork go on only if the kernel shows it to be as confined as the sandbox's own process 1."""
        try:
            with open(f"/proc/{pid}/status", "rb") as file:
                status = file.read()
            if place_of(pid) != place_of(self.init) or not all(line in status for line in UNPRIVILEGED):
                raise PermissionError("it is not confined")
            set_limits(pid, self.plan["rlimits"])
            self.link.send(b"!")
            self.pid = pid
        except OSError as error:
            self.tail += f"the fork was not let in: {error}\n".encode()
            self.kill_init()

    def roots(self) -> list[int | None]:
        return [self.init, self.pid]

    def stop(self) -> None:
        if self.exit_status is None:
            super().stop()

    def started(self) -> bool:
        return self.pid is not None

    def broke(self) -> bool:
        return self.orphaned or (self.monitor_status or 0) < 0 or super().broke()

    def report(self) -> dict[str, object]:
        report = super().report()
        if self.started() and (self.monitor_status or 0) >= 0:
            report["status"] = -signal.SIGKILL if self.orphaned else self.exit_status
        return report


def place_of(pid: int | None) -> list[object]:
    root = os.stat(f"/proc/{pid}/root")
    return [root.st_dev, root.st_ino, *(os.readlink(f"/proc/{pid}/ns/{name}") for name in NAMESPACES)]
