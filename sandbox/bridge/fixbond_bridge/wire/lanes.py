"""Frames on sockets. Each thread talks in a lane of its own, so that nested requests never interleave.

The main threads have a socket to themselves, which keeps the usual call free of locks and thread switches. All other
lanes share a second socket.
"""

import _thread
import contextlib
import itertools
import os
import socket
import struct
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import NoReturn, Protocol

from .errors import CannotCross
from .lookout import Lookout

MAX_FRAME_BYTES = 64 * 2**20
MAX_GUEST_LANES = 200
TOO_MANY_THREADS = f"it used over {MAX_GUEST_LANES} threads at once"

_HEADER = struct.Struct("!II")
_HEADER_BYTES, _pack, _unpack = _HEADER.size, _HEADER.pack, _HEADER.unpack_from
_CHUNK = 2**16
# Bound now, because tests patch standard modules.
_read, _write, _get_ident, _Thread = os.read, os.write, _thread.get_ident, threading.Thread

#: Called with the cause when the connection ends. It must end the process.
Lost = Callable[[str], NoReturn]


class Lane(Protocol):
    def send(self, frame: bytes) -> None: ...

    def receive(self) -> bytes: ...


class _Stream:
    """Length-prefixed frames on one descriptor, each with the number of its lane."""

    def __init__(self, descriptor: int, lost: Lost) -> None:
        os.set_inheritable(descriptor, False)
        os.set_blocking(descriptor, True)
        self.descriptor = descriptor
        self._lost = lost
        self._buffer = bytearray()
        self._linger = Lookout(descriptor).linger

    def send(self, frame: bytes, lane: int = 0) -> None:
        if len(frame) > MAX_FRAME_BYTES:
            raise CannotCross(f"one message would be over {MAX_FRAME_BYTES >> 20} MiB")
        data = _pack(len(frame), lane) + frame
        try:
            written = _write(self.descriptor, data)
            while written < len(data):
                written += _write(self.descriptor, memoryview(data)[written:])
        except ConnectionError:
            self._lost("its process ended")

    def receive(self) -> bytes:
        if not self._buffer:
            self._linger()
            try:
                chunk = _read(self.descriptor, _CHUNK)
            except ConnectionError:
                chunk = b""
            # Nearly always, one read gives one whole frame.
            if len(chunk) > _HEADER_BYTES and _unpack(chunk)[0] == len(chunk) - _HEADER_BYTES:
                return chunk[_HEADER_BYTES:]
            self._buffer += chunk
        return self.receive_numbered()[1]

    def receive_numbered(self) -> tuple[int, bytes]:
        buffer = self._buffer
        while True:
            if len(buffer) >= _HEADER_BYTES:
                size, lane = _unpack(buffer)
                if size > MAX_FRAME_BYTES:
                    self._lost("it sent an oversized frame")
                end = _HEADER_BYTES + size
                if len(buffer) >= end:
                    frame = bytes(buffer[_HEADER_BYTES:end])
                    del buffer[:end]
                    return lane, frame
            try:
                chunk = _read(self.descriptor, _CHUNK)
            except ConnectionError:
                chunk = b""
            if not chunk:
                self._lost("its process ended")
            buffer += chunk


class _SideLane:
    def __init__(self, lanes: "Lanes", number: int, inbox: "SimpleQueue[bytes]", own: bool) -> None:
        self._lanes, self._number, self._own = lanes, number, own
        self.receive = inbox.get

    def send(self, frame: bytes) -> None:
        self._lanes.send_aside(frame, self._number)

    def __del__(self) -> None:
        # The thread has ended, so its partner on the other side can too.
        if self._own:
            with contextlib.suppress(CannotCross):
                self._lanes.send_aside(b"", self._number)
        self._lanes.inboxes.pop(self._number, None)


class Lanes:
    def __init__(self, main: int, side: int, parity: int, lost: Lost) -> None:
        self.main = _Stream(main, lost)
        self.lost = lost
        self.inboxes: dict[int, SimpleQueue[bytes]] = {}
        self._side = _Stream(side, lost)
        self._side_lock = threading.RLock()
        self._parity = parity
        self._numbers = itertools.count(2 + parity, 2)
        self._main_thread: int | None = _get_ident()
        self._local = threading.local()
        os.register_at_fork(after_in_child=self._detach)

    @property
    def detached(self) -> bool:
        return self._main_thread is None

    def listen(self, serve: Callable[[Lane], None]) -> None:
        """Give each lane that the other side opens a thread, which runs `serve` until the lane closes."""
        # A bare thread, so that code which counts or joins threads does not meet it.
        _thread.start_new_thread(self._dispatch, (serve,))

    def current(self) -> Lane:
        if _get_ident() == self._main_thread:
            return self.main
        self._require_attached()
        lane: Lane | None = getattr(self._local, "lane", None)
        if lane is None:
            number = next(self._numbers)
            inbox = self.inboxes[number] = SimpleQueue()
            lane = self._local.lane = _SideLane(self, number, inbox, own=True)
        return lane

    def send_aside(self, frame: bytes, number: int) -> None:
        self._require_attached()
        with self._side_lock:
            self._side.send(frame, number)

    def _require_attached(self) -> None:
        if self.detached:
            raise CannotCross("a forked process cannot use the bridge")

    def _dispatch(self, serve: Callable[[Lane], None]) -> None:
        while True:
            number, frame = self._side.receive_numbered()
            inbox = self.inboxes.get(number)
            if inbox is None:
                # Only this side opens the lanes of its own parity. This one's thread has ended, or is yet to begin.
                if number % 2 == self._parity:
                    continue
                if len(self.inboxes) > MAX_GUEST_LANES:
                    self.lost(TOO_MANY_THREADS)
                inbox = self.inboxes[number] = SimpleQueue()
                _Thread(target=self._host, args=(serve, number, inbox), daemon=True).start()
            inbox.put(frame)

    def _host(self, serve: Callable[[Lane], None], number: int, inbox: "SimpleQueue[bytes]") -> None:
        self._local.lane = _SideLane(self, number, inbox, own=False)
        serve(self._local.lane)

    def _detach(self) -> None:
        if not self.detached:
            self._main_thread = None
            os.close(self.main.descriptor)
            os.close(self._side.descriptor)


def offer_lanes(descriptor: int, lost: Lost) -> Lanes:
    """Open the judge's end, handing the subject the second socket."""
    ours, theirs = socket.socketpair()
    connection = socket.socket(fileno=descriptor)
    try:
        socket.send_fds(connection, [b"\0"], [theirs.fileno()])
    except ConnectionError:
        lost("its process ended")
    theirs.close()
    return Lanes(connection.detach(), ours.detach(), 0, lost)


def accept_lanes(descriptor: int, lost: Lost) -> Lanes:
    """Open the subject's end."""
    connection = socket.socket(fileno=descriptor)
    _, received, _, _ = socket.recv_fds(connection, 1, 1)
    if not received:
        lost("its process ended")
    return Lanes(connection.detach(), received[0], 1, lost)
