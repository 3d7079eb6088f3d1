"""Carries the programs' socket between containers that have a kernel each, as under gVisor.

Only bytes cross. When the judge hands over a socket, the subject gets a new one, and a second link joins the two.
"""

import contextlib
import socket
import struct
from collections.abc import Callable
from threading import Thread

CHUNK = 1 << 16
# Whether a socket comes with the bytes, and how many they are. Only what the judge sends has one.
HEADER = struct.Struct("!?I")
FLUSH_SECONDS = 5


class Relay:
    def __init__(self, is_judge: bool, descriptors: list[int]) -> None:
        self.local, self.link, self.spare = (socket.socket(fileno=descriptor) for descriptor in descriptors)
        self.outgoing: list[Thread] = []
        self.outgoing.append(start(self.pack if is_judge else copy, self.local, self.link))
        start(copy if is_judge else self.unpack, self.link, self.local)

    def flush(self) -> None:
        """What the program wrote before it ended is still to reach its peer."""
        for thread in self.outgoing:
            thread.join(FLUSH_SECONDS)

    def pack(self, source: socket.socket, target: socket.socket) -> None:
        while (message := socket.recv_fds(source, CHUNK, 1))[0]:
            data, handed = message[:2]
            target.sendall(HEADER.pack(bool(handed), len(data)) + data)
            if handed:
                self.join(socket.socket(fileno=handed[0]))

    def unpack(self, source: socket.socket, target: socket.socket) -> None:
        stream = source.makefile("rb")
        while len(header := stream.read(HEADER.size)) == HEADER.size:
            handed, length = HEADER.unpack(header)
            data = stream.read(length)
            if handed:
                ours, theirs = socket.socketpair()
                self.join(ours)
                with theirs:
                    data = data[socket.send_fds(target, [data], [theirs.fileno()]) :]
            target.sendall(data)

    def join(self, end: socket.socket) -> None:
        self.outgoing.append(start(copy, end, self.spare))
        start(copy, self.spare, end)


def copy(source: socket.socket, target: socket.socket) -> None:
    while data := source.recv(CHUNK):
        target.sendall(data)


def start(
    carry: Callable[[socket.socket, socket.socket], None], source: socket.socket, target: socket.socket
) -> Thread:
    def run() -> None:
        # Either end may die at any time, and the other then sees the end of its stream.
        with contextlib.suppress(OSError):
            carry(source, target)
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_WR)

    thread = Thread(target=run, daemon=True)
    thread.start()
    return thread
