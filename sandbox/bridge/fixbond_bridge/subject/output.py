"""The subject's standard streams, whose text leaves with the next message."""

import io
import os
import sys
import tempfile
from typing import IO, Any

from ..wire.lanes import Lanes

_MAX_PER_MESSAGE = 2**20


class Output(io.RawIOBase):
    def __init__(self, descriptor: int, name: str, lanes: Lanes) -> None:
        self.name, self.stream = f"<{name}>", name
        self.may_have_text = False
        self._descriptor, self._lanes = descriptor, lanes
        self._pending = bytearray()
        self._original = os.dup(descriptor)
        self._capture: IO[bytes] | None = None
        self._taken = 0
        buffer: Any = self
        setattr(sys, name, io.TextIOWrapper(buffer, "utf-8", "backslashreplace", write_through=True))

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        if self._lanes.detached or self._capture is not None:
            return os.write(self._descriptor, data)
        self._pending += data[: max(0, _MAX_PER_MESSAGE - len(self._pending))]
        self.may_have_text = True
        return len(data)

    def capture_descriptor(self, wanted: bool) -> None:
        """Start or stop taking what child processes and C code write, too."""
        if self._capture is not None:
            self._capture.close()
        self._capture, self._taken = tempfile.TemporaryFile(dir="/tmp") if wanted else None, 0  # noqa: SIM115
        self.may_have_text = True
        os.dup2(self._original if self._capture is None else self._capture.fileno(), self._descriptor)

    def take(self) -> str:
        self.may_have_text = self._capture is not None
        if self._capture is not None:
            written = os.pread(self._capture.fileno(), _MAX_PER_MESSAGE, self._taken)
            self._taken += len(written)
            self._pending += written
        text = self._pending.decode("utf-8", "replace")
        self._pending.clear()
        return text
