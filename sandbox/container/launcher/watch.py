"""The launcher's loop, from the program's start until the last process of the container has gone."""

import os
import select
import signal
from collections import deque

from .program import Program

HOST = 0


def watch(program: Program, input_bytes: int) -> None:
    """The end of the host's stream means stop, and is also what comes when fixbond is killed."""
    woken, waker = os.pipe()
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    feed = Feed(program.input, input_bytes)
    readers = [HOST, woken, program.output]
    while HOST in readers:
        while program.reap(os.WNOHANG):
            pass
        if program.status is not None:
            break
        ready = select.select(readers, [program.input] if feed.chunks else [], [])[0]
        if woken in ready:
            os.read(woken, 1 << 12)
        if program.output in ready and not program.read_output():
            readers.remove(program.output)
        if HOST in ready and not feed.take():
            readers.remove(HOST)
        feed.give()
    program.end()


class Feed:
    """Takes the input as fast as it comes, so that a program that does not read cannot hide the stream's end."""

    def __init__(self, pipe: int, length: int) -> None:
        self.pipe: int | None = pipe
        self.missing = length
        self.chunks: deque[bytes] = deque()
        self.give()

    def take(self) -> bool:
        chunk = os.read(HOST, 1 << 16)
        self.missing -= len(chunk)
        if self.pipe is not None:
            self.chunks.append(chunk)
        return bool(chunk)

    def give(self) -> None:
        if self.pipe is None:
            return
        try:
            while self.chunks:
                rest = self.chunks[0][os.write(self.pipe, self.chunks[0]) :]
                self.chunks.popleft()
                if rest:
                    self.chunks.appendleft(rest)
        except BlockingIOError:
            return
        except BrokenPipeError:
            self.chunks.clear()
            self.missing = 0
        if self.missing == 0:
            os.close(self.pipe)
            self.pipe = None
