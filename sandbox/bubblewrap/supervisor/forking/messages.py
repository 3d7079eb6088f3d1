"""Messages that carry descriptors. The `socket` module would be one more import before every first run."""

import _socket
import struct

LONGEST = 1 << 17
MOST_DESCRIPTORS = 32


def pair() -> tuple[_socket.socket, _socket.socket]:
    return _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)


def send(link: _socket.socket, message: bytes, descriptors: list[int]) -> None:
    link.sendmsg(
        [message], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack(f"{len(descriptors)}i", *descriptors))]
    )


def receive(link: _socket.socket) -> tuple[bytes, list[int]]:
    """The numbers are descriptors, or with SO_PASSCRED the sender's process, user and group. The end is no bytes."""
    try:
        message, extras, _, _ = link.recvmsg(LONGEST, _socket.CMSG_SPACE(MOST_DESCRIPTORS * 4))
    except ConnectionError:
        return b"", []
    return message, [number for _, _, data in extras for (number,) in struct.iter_unpack("i", data)]
