"""Imports one module, and then forks for each program that is ordered. It never runs one, nor sees any input."""

import _socket
import gc
import importlib
import os
import runpy
import signal
import site
import sys
import types

from .enter import enter
from .messages import receive

ORDERS = 3


def preload(module: str) -> None:
    del sys.path[0]
    importlib.import_module(module)
    # runpy is to run a `__main__` afresh, and the program has no use for this package.
    for name in list(sys.modules):
        if name.endswith(".__main__") or name.partition(".")[0] == "supervisor":
            kept.append(sys.modules.pop(name))
    # A collection would write to every object, and so copy every page.
    gc.freeze()


def serve() -> list[str]:
    """Returns only in a fork, inside its sandbox."""
    orders = _socket.socket(fileno=ORDERS)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    orders.send(b"!")
    while links := receive(orders)[1]:
        if os.fork() == 0:
            orders.close()
            return enter(_socket.socket(fileno=links[0]))
        os.close(links[0])
    os._exit(0)


def finish_starting() -> None:
    """`/env` is now the task's whole environment, with the start-up files that its packages bring."""
    importlib.invalidate_caches()
    for folder in site.getsitepackages():
        if os.path.isdir(folder):
            site.addsitedir(folder)
    site.execsitecustomize()


def run(option: str, target: str, *arguments: str) -> None:
    """Does what the interpreter does with `-m` or `-c`."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    sys.argv[:] = [option, *arguments]
    sys.path.insert(0, os.getcwd() if option == "-m" else "")
    if option == "-m":
        vars(runpy)["_run_module_as_main"](target)
    else:
        exec(compile(target, "<string>", "exec"), vars(main))


#: Modules that are still running, though they are taken out of `sys.modules`.
kept = [sys.modules["__main__"]]
preload(sys.argv[1])
program = serve()
finish_starting()
run(*program)
