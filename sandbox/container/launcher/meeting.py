"""Connects the two containers of a run through their shared /tmp, before any program is there to interfere."""

import _socket
import os
import select
import struct
import sys

HOST = 0
PLACE = "/tmp/meeting"
RETRY_SECONDS = 0.005
# One for the programs' socket, and one for the socket that the judge may hand over it.
LINKS = 2
DESCRIPTOR = struct.Struct("i")


def meet(is_judge: bool) -> tuple[int, list[int]]:
    """The program's end of its socket. With it comes what to relay, if that socket does not reach the peer itself."""
    links = receive() if is_judge else [call() for _ in range(LINKS)]
    ours, theirs = (end.detach() for end in _socket.socketpair())
    # This also tells the subject's launcher that the meeting place has gone.
    direct = offer(links[0], ours, theirs) if is_judge else accept(links[0])
    to_relay = [theirs, *(link.detach() for link in links)]
    if direct is None:
        return ours, to_relay
    for descriptor in {ours, *to_relay} - {direct}:
        os.close(descriptor)
    return direct, []


def receive() -> list[_socket.socket]:
    listener = _socket.socket(_socket.AF_UNIX)
    listener.bind(PLACE)
    listener.listen()
    links = []
    for _ in range(LINKS):
        wait([listener.fileno()])
        links.append(_socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, listener._accept()[0]))  # type: ignore[attr-defined]
    listener.close()
    os.unlink(PLACE)
    return links


def call() -> _socket.socket:
    while (link := _socket.socket(_socket.AF_UNIX)).connect_ex(PLACE) != 0:
        link.close()
        wait([], RETRY_SECONDS)
    return link


def offer(link: _socket.socket, ours: int, theirs: int) -> int | None:
    try:
        link.sendmsg([b"\0"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, DESCRIPTOR.pack(theirs))])
    except OSError:
        # Each container has a kernel of its own, and a descriptor cannot leave it.
        link.send(b"\0")
        return None
    return ours


def accept(link: _socket.socket) -> int | None:
    wait([link.fileno()])
    greeting, rights, _, _ = link.recvmsg(1, _socket.CMSG_SPACE(DESCRIPTOR.size))
    if not greeting:
        sys.exit("the judge's container was killed")
    return int(DESCRIPTOR.unpack(rights[0][2])[0]) if rights else None


def wait(descriptors: list[int], seconds: float | None = None) -> None:
    """The host sends nothing until both containers are ready, so what comes from it now is the end."""
    if HOST in select.select([HOST, *descriptors], [], [], seconds)[0]:
        sys.exit("it was stopped before the other container came")
