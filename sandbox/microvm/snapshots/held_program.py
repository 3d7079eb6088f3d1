"""Loads a program's module, waits for the snapshot to be taken and restored, and then runs the program.

Its arguments are the module and what would follow the interpreter. agent/supervision.py sends the two bytes.
"""

import importlib
import os
import runpy
import sys
import types

INPUT = 3


def load(module: str) -> object:
    """Returns what was loaded, which has to be kept alive. runpy is to run a `__main__` afresh."""
    del sys.path[0]
    importlib.import_module(module)
    return sys.modules.pop(module) if module.endswith(".__main__") else None


def wait() -> None:
    # Taking the first byte says that loading is over. The second comes in each restored guest.
    os.read(INPUT, 1)
    os.read(INPUT, 1)
    # The guest's kernel has a new seed by now. A generator that took the old one would repeat itself in every run.
    if "random" in sys.modules:
        sys.modules["random"].seed()
    importlib.invalidate_caches()


def run(option: str, target: str, *arguments: str) -> None:
    """Does what the interpreter does with `-m` or `-c`."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    sys.argv[:] = [option, *arguments]
    sys.path.insert(0, os.getcwd() if option == "-m" else "")
    if option == "-m":
        vars(runpy)["_run_module_as_main"](target)
    else:
        exec(compile(target, "<string>", "exec"), vars(main))


kept = [sys.modules["__main__"], load(sys.argv[1])]
wait()
run(*sys.argv[2:])
