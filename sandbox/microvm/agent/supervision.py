"""Runs the bubblewrap supervisor as the host would, with the guest in the place of the outer sandbox."""

import contextlib
import fcntl
import importlib
import json
import os
import select
import sys
import termios
import traceback
from typing import NoReturn

from .cgroup import Cgroup
from .channel import EVENTS, Channel
from .machine import checked, libc
from .orders import Orders

CLONE_NEWNS, CLONE_NEWPID = 0x20000, 0x20000000
FIRST_SPARE = 64
CHUNK = 1 << 16


def preload_supervisor() -> None:
    """A fork of this process then starts far sooner than a new Python would."""
    for name in os.listdir("/fixbond/supervisor"):
        if name.endswith(".py") and not name.startswith("__"):
            importlib.import_module(f"supervisor.{name[:-3]}")


class Supervision:
    def __init__(self, orders: Orders, cgroups: list[Cgroup]) -> None:
        self.theirs: dict[int, int] = {}
        self.control = self._pipe_to(0)
        self.inputs = [self._pipe_to(program["input"]) for program in orders["programs"]]
        self.report, self.complaint, self.events = (self._pipe_from(number) for number in (1, 2, orders["events"]))
        for program, cgroup in zip(orders["programs"], cgroups, strict=True):
            self.theirs[program["cgroup"]] = cgroup.open_membership()
        checked(libc.unshare(CLONE_NEWPID))
        self.pid = os.fork()
        if self.pid == 0:
            _become_supervisor(self.theirs)
        for descriptor in self.theirs.values():
            os.close(descriptor)
        os.set_blocking(self.control, True)
        with contextlib.suppress(BrokenPipeError), open(self.control, "wb", closefd=False) as control:
            control.write(json.dumps(orders["plan"]).encode() + b"\n")

    def _pipe_to(self, number: int) -> int:
        self.theirs[number], ours = os.pipe()
        os.set_blocking(ours, False)
        return ours

    def _pipe_from(self, number: int) -> int:
        ours, self.theirs[number] = os.pipe()
        return ours

    def nudge(self) -> None:
        """Sends each program one of the two bytes that held_program.py waits for."""
        for descriptor in self.inputs:
            with contextlib.suppress(BrokenPipeError):
                os.write(descriptor, b"!")

    def hold(self) -> None:
        """Returns once every program has loaded. If one ends first, so does the guest."""
        self.nudge()
        ends = select.poll()
        for descriptor in self.inputs:
            ends.register(descriptor, select.POLLERR)
        while any(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)) != bytes(4) for descriptor in self.inputs):
            if ends.poll(100):
                sys.exit("a program ended as it loaded")

    def relay(self, channel: Channel, inputs: list[bytes]) -> object:
        """Returns the supervisor's report, or a sentence on why there is none. Any byte from the host means stop."""
        unsent = {pipe: memoryview(content) for pipe, content in zip(self.inputs, inputs, strict=True)}
        heard = {self.report: b"", self.complaint: b""}
        readers = {*heard, self.events}
        host = [channel.descriptor]
        while readers:
            readable, writable, _ = select.select([*readers, *host], unsent, [])
            for descriptor in writable:
                self._feed(descriptor, unsent)
            for descriptor in readable:
                if descriptor == channel.descriptor:
                    host = []
                    os.close(self.control)
                elif not (chunk := os.read(descriptor, CHUNK)):
                    readers.remove(descriptor)
                elif descriptor == self.events:
                    channel.send(EVENTS, chunk)
                else:
                    heard[descriptor] += chunk
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        if status == 0:
            return json.loads(heard[self.report])
        return f"the supervisor ended with status {status}: {heard[self.complaint][-1000:].decode(errors='replace')}"

    def _feed(self, descriptor: int, unsent: dict[int, memoryview]) -> None:
        rest = unsent.pop(descriptor)
        # A program may end without reading its input.
        with contextlib.suppress(BrokenPipeError):
            if rest := rest[os.write(descriptor, rest[:CHUNK]) :]:
                unsent[descriptor] = rest
        if descriptor not in unsent:
            os.close(descriptor)


def _become_supervisor(descriptors: dict[int, int]) -> NoReturn:
    try:
        checked(libc.unshare(CLONE_NEWNS))
        spares = {number: fcntl.fcntl(source, fcntl.F_DUPFD, FIRST_SPARE) for number, source in descriptors.items()}
        os.closerange(0, FIRST_SPARE)
        for number, spare in spares.items():
            os.dup2(spare, number)
            os.close(spare)
        os.chdir("/fixbond")
        # The old one remembers that it was a terminal.
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
        importlib.import_module("supervisor.__main__")
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
