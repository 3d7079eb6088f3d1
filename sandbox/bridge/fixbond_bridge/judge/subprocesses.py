"""A process that a test starts may run the code under test, so it starts on the subject's side."""

import inspect
import os
import subprocess
import sys
from typing import Any

from ..places import SCRATCH, is_inside
from ..wire.calls import flatten
from .judge import Judge
from .stand_ins import stand_in

_STREAM_MODES = {"stdin": "rb", "stdout": "ab", "stderr": "ab"}


def forward_subprocesses(judge: Judge) -> None:
    signature = inspect.signature(subprocess.Popen)

    def call(module: str, name: str, /, *args: Any, **kwargs: Any) -> Any:
        # The runner and its plugins must not take the subject's word for a program's output.
        if judge.tests.running() is None:
            raise PermissionError("the judge starts no process")
        return judge.ask("call_named", module, name, *flatten(args, kwargs))

    def reopen(stream: Any, mode: str) -> Any:
        if stream is None or judge.proxies.holds(stream) or (type(stream) is int and stream < 0):
            return stream
        if any(stream is standard for standard in (sys.stdin, sys.stdout, sys.stderr)):
            return None
        name = getattr(stream, "name", None)
        if not (isinstance(name, str) and is_inside(os.path.abspath(name), SCRATCH)):
            raise judge.ledger.cannot_cross("it gives a subprocess a descriptor or a file outside tmp_path")
        return call("builtins", "open", os.path.abspath(name), mode)

    class Popen(subprocess.Popen):  # type: ignore[type-arg]
        def __new__(cls, *args: Any, **kwargs: Any) -> Any:
            options = dict(signature.bind(*args, **kwargs).arguments)
            options.update(
                {name: reopen(options[name], mode) for name, mode in _STREAM_MODES.items() if name in options}
            )
            if options.get("env") is not None:
                options["env"] = {key: text for key, text in options["env"].items() if key != "PYTEST_CURRENT_TEST"}
            return call("subprocess", "Popen", **options)

    def system(command: Any) -> Any:
        return call("os", "system", command)

    stand_in(subprocess, "Popen", Popen)
    stand_in(os, "system", system)
