"""Takes on the judge's ambient state, and hands back output, warnings, log records and changes of environment.

Each public method but `take_notices` and `unpatched` heeds the notice of its name.
"""

import decimal
import importlib
import logging
import marshal
import os
import sys
import types
import warnings
from typing import Any

from ..wire.calls import apply
from ..wire.lanes import Lanes
from ..wire.peer import Notice, Peer
from ..wire.process_state import ProcessState
from .frozen_time import FrozenTime
from .log_records import forward_log_records
from .output import Output

_ABSENT = object()


class Ambient:
    def __init__(self, peer: Peer, lanes: Lanes) -> None:
        self._peer, self._lanes = peer, lanes
        self._notices: list[Notice] = []
        self._originals: dict[tuple[int, str], Any] = {}
        self._modules: dict[str, Any] = {}
        self._process = ProcessState()
        self.freeze = FrozenTime().move_to
        self._outputs = (Output(1, "stdout", lanes), Output(2, "stderr", lanes))
        forward_log_records(self._notices)
        # The judge's filters decide what becomes of a warning.
        warnings.simplefilter("always")
        warnings.showwarning = self._forward_warning

    def take_notices(self) -> list[Notice]:
        notices = self._process.changes()
        if self._notices:
            notices += self._notices
            self._notices.clear()
        for output in self._outputs:
            if output.may_have_text and (text := output.take()):
                notices.append(("output", output.stream, text))
        return notices

    def unpatched(self, target: Any, name: str) -> Any:
        original = self._originals.get((id(target), name), _ABSENT)
        return getattr(target, name) if original is _ABSENT else original

    def capture_descriptors(self, wanted: bool) -> None:
        for output in self._outputs:
            output.capture_descriptor(wanted)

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

    def set_state(self, module: str, packed: str) -> None:
        importlib.import_module(module).setstate(marshal.loads(bytes.fromhex(packed)))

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

    def replace_module(self, name: str, *replacement: Any) -> None:
        self._modules.setdefault(name, sys.modules.get(name, _ABSENT))
        if replacement:
            sys.modules[name] = replacement[0]
        else:
            sys.modules.pop(name, None)

    def make_module(self, name: str, *members: tuple[str, Any]) -> None:
        module = types.ModuleType(name)
        vars(module).update(members)
        self.replace_module(name, module)

    def restore_module(self, name: str) -> None:
        original = self._modules.pop(name, _ABSENT)
        if original is _ABSENT:
            sys.modules.pop(name, None)
        else:
            sys.modules[name] = original

    def _forward_warning(self, message: Any, category: Any, filename: str, lineno: int, *_: Any, **__: Any) -> None:
        # An unclosed resource is reported by the collector, which can run in the middle of a message.
        if not self._lanes.detached and category is not ResourceWarning:
            self._peer.ask("warn", message, filename, lineno)
