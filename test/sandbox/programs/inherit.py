"""Shows what a program was started with, and then leaves all the marks that it can for a later one."""

import builtins
import ctypes
import errno
import json
import os
import platform
import random
import signal
import sys
from pathlib import Path

CLONE_PARENT, CLONE_SIGHAND = 0x8000, 0x800
FOLDERS = ("/tmp", "/repo", "/run", "/dev/shm")
libc = ctypes.CDLL(None, use_errno=True)


def error_of(result):
    return errno.errorcode[ctypes.get_errno()] if result < 0 else "ok"


seen = {
    "forked": os.getppid() == 0,
    "loaded": [name for name in sys.argv[1:] if name in sys.modules],
    "marks": [hasattr(builtins, "mark"), "MARK" in os.environ, any(Path(one, "mark").exists() for one in FOLDERS)],
    "startedIn": getattr(sys, "started_in", []),
    "random": random.random(),
    "childSignal": signal.getsignal(signal.SIGCHLD).name,
    # Without the filter, both fail with another error.
    "setns": error_of(libc.setns(-1, 0)),
    "sibling": error_of(libc.syscall({"x86_64": 56, "aarch64": 220}[platform.machine()], CLONE_PARENT | CLONE_SIGHAND)),
}
builtins.mark = os.environ["MARK"] = "here"
for folder in FOLDERS:
    Path(folder, "mark").touch()
os.write(5, f"{json.dumps(seen)}\n".encode())
