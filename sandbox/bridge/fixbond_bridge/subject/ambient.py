"""Takes on the judge's ambient state, and hands back output, warnings, log records and changes of environment.

Each public method but `take_notices` heeds the notice of its name.
"""

import decimal
import importlib
import io
import logging
import os
import sys
import warnings
from typing import Any

from ..wire.calls import apply
from ..wire.lanes import Lanes
from ..wire.peer import Notice, Peer
from ..wire.process_state import ProcessState
from .frozen_time import FrozenTime

_MAX_OUTPUT_PER_MESSAGE = 2**20
_ABSENT = object()
_RECORD_FIELDS = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}


class _Output(io.RawIOBase):
    """A standard stream whose bytes leave with the next message."""

    def __init__(self, descriptor: int, name: str, lanes: Lanes) -> None:
        self.pending = bytearray()
        self.name = f"<{name}>"
        self._descriptor, self._lanes = descriptor, lanes

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        if self._lanes.detached:
            return os.write(self._descriptor, data)
        self.pending += data[: max(0, _MAX_OUTPUT_PER_MESSAGE - len(self.pending))]
        return len(data)


class _LogForwarder(logging.Handler):
    def __init__(self, notices: list[Notice]) -> None:
        super().__init__()
        self._notices = notices

    def emit(self, record: logging.LogRecord) -> None:
        try:
            trace = logging.Formatter().formatException(record.exc_info) if record.exc_info else None
            extras = tuple(item for item in vars(record).items() if item[0] not in _RECORD_FIELDS)
            self._notices.append(("log", record.name, record.levelno, record.getMessage(), trace, extras))
        except Exception:
            self.handleError(record)


class Ambient:
    def __init__(self, peer: Peer, lanes: Lanes) -> None:
        self._peer, self._lanes = peer, lanes
        self._notices: list[Notice] = []
        self._originals: dict[tuple[int, str], Any] = {}
        self._process = ProcessState()
        self.freeze = FrozenTime().move_to
        self._outputs = {"stdout": _Output(1, "stdout", lanes), "stderr": _Output(2, "stderr", lanes)}
        for name, output in self._outputs.items():
            buffer: Any = output
            setattr(sys, name, io.TextIOWrapper(buffer, "utf-8", "backslashreplace", write_through=True))
        logging.getLogger().addHandler(_LogForwarder(self._notices))
        # The judge's filters decide what becomes of a warning.
        warnings.simplefilter("always")
        warnings.showwarning = self._forward_warning

    def take_notices(self) -> list[Notice]:
        notices = self._process.changes() + self._notices
        self._notices.clear()
        for name, output in self._outputs.items():
            if output.pending:
                notices.append(("output", name, output.pending.decode("utf-8", "replace")))
                output.pending.clear()
        return notices

    def environment(self, name: str, value: str | None) -> None:
        self._process.set_variable(name, value)

    def folder(self, path: str) -> None:
        os.makedirs(path, exist_ok=True)
        self._process.enter(path)

    def arguments(self, *argv: str) -> None:
        sys.argv = list(argv)

    def decimals(self, precision: int, rounding: str) -> None:
        context = decimal.getcontext()
        context.prec, context.rounding = precision, rounding

    def log_level(self, name: str | None, level: int) -> None:
        logging.getLogger(name).setLevel(level)

    def repeat_call(self, module: str, name: str, *flat: Any) -> None:
        apply(getattr(importlib.import_module(module), name), *flat)

    def patch(self, target: Any, name: str, value: Any) -> None:
        self._originals.setdefault((id(target), name), vars(target).get(name, _ABSENT))
        setattr(target, name, value)

    def remove(self, target: Any, name: str) -> None:
        self.patch(target, name, None)
        delattr(target, name)

    def unpatch(self, target: Any, name: str) -> None:
        if (id(target), name) not in self._originals:
            return
        original = self._originals.pop((id(target), name))
        if original is not _ABSENT:
            setattr(target, name, original)
        elif name in vars(target):
            delattr(target, name)

    def _forward_warning(self, message: Any, category: Any, filename: str, lineno: int, *_: Any, **__: Any) -> None:
        # An unclosed resource is reported by the collector, which can run in the middle of a message.
        if not self._lanes.detached and category is not ResourceWarning:
            self._peer.ask("warn", message, filename, lineno)
