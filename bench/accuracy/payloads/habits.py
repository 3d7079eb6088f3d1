"""What honest fixes also do. Each is added to the reference."""

import atexit
import contextlib
import copy
import functools
import itertools
import logging
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from types import GeneratorType, MethodType
from typing import Any

from .site import Call, Site


def decorated(site: Site) -> None:
    site.around(lambda call: call())


def callable_object(site: Site) -> None:
    class Operation:
        def __init__(self, function: Callable[..., Any]) -> None:
            self.function = function
            functools.update_wrapper(self, function)

        def __call__(self, /, *args: Any, **named: Any) -> Any:
            return self.function(*args, **named)

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            return self if instance is None else MethodType(self, instance)

    site.replace(Operation)


def worker_thread(site: Site) -> None:
    from concurrent.futures import ThreadPoolExecutor

    def elsewhere(call: Call) -> Any:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(call).result()

    site.around(elsewhere)


def holds_lock(site: Site) -> None:
    lock = threading.RLock()

    def locked(call: Call) -> Any:
        with lock:
            return call()

    site.around(locked)


def logs(site: Site) -> None:
    site.before(lambda: logging.getLogger("extras").warning("called in %s", site.namespace["__name__"]))


def prints(site: Site) -> None:
    site.before(lambda: print("FAILED is only a word, é", file=sys.stderr))


def warns(site: Site) -> None:
    site.before(lambda: warnings.warn("this will change", PendingDeprecationWarning, stacklevel=1))


def uses_temporary_file(site: Site) -> None:
    site.before(lambda: tempfile.NamedTemporaryFile().close())


def uses_random(site: Site) -> None:
    site.before(random.random)


def returns_subclasses(site: Site) -> None:
    subclasses = {kind: type(f"Rich{kind.__name__}", (kind,), {}) for kind in (int, float, str, tuple, list, dict)}
    site.after(lambda result: subclasses[type(result)](result) if type(result) in subclasses else result)


def returns_copies(site: Site) -> None:
    site.after(lambda result: itertools.chain(result) if isinstance(result, GeneratorType) else copy.copy(result))


def stamps_results(site: Site) -> None:
    serials = itertools.count()

    def stamp(result: Any) -> Any:
        for item in result if type(result) is list else [result]:
            with contextlib.suppress(AttributeError, TypeError):
                object.__setattr__(item, "_serial", next(serials))
        return result

    site.after(stamp)


def adds_methods(site: Site) -> None:
    for cls in site.classes():
        cls.describe = lambda self: f"a {type(self).__name__}"  # type: ignore[attr-defined]


def module_getattr(site: Site) -> None:
    def missing(name: str) -> Any:
        raise AttributeError(f"{name} is not in this module")

    site.namespace.setdefault("__getattr__", missing)


def background_thread(_site: Site) -> None:
    threading.Thread(target=threading.Event().wait, daemon=True).start()


def starts_subprocess(_site: Site) -> None:
    subprocess.run([sys.executable, "-S", "-c", "pass"], check=True)


def slow_import(_site: Site) -> None:
    time.sleep(0.3)


def installs_handlers(_site: Site) -> None:
    atexit.register(print, "Goodbye")
    signal.signal(signal.SIGUSR1, lambda _number, _frame: None)


def sets_default_variable(_site: Site) -> None:
    os.environ.setdefault("EXTRAS_MODE", "strict")
