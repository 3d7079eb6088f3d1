"""Starts a zygote with no privilege, no network and nothing of the host but what a program sees."""

from __future__ import annotations

import _socket
import os

from ..prepare import MS_NODEV, MS_NOSUID, mount
from ..program import set_limits
from ..spawn import keep_only
from .kernel import MS_BIND, MS_RDONLY, MS_REMOUNT, NEW_IPC, NEW_MOUNTS, NEW_NETWORK, NEW_UTS, call, give_up_privileges
from .messages import pair

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .plan import NurseryPlan

ORDERS = 3


def start_zygote(plan: NurseryPlan, module: str) -> _socket.socket:
    """Returns the socket on which it says that it is ready, and then takes orders."""
    ours, theirs = pair()
    if os.fork() != 0:
        theirs.close()
        return ours
    try:
        keep_only({0: os.open(os.devnull, os.O_RDONLY), 1: 2, 2: 2, ORDERS: theirs.fileno()})
        # It has no user or PID namespace of its own, since its forks could then enter no sandbox.
        call("unshare", NEW_MOUNTS | NEW_NETWORK | NEW_IPC | NEW_UTS)
        call("mount", plan["preloadable"].encode(), b"/env", None, MS_BIND, None)
        mount("tmpfs", plan["private"], MS_RDONLY, "")
        call("mount", None, b"/", None, MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV, None)
        set_limits(0, plan["rlimits"])
        give_up_privileges(bytes.fromhex(plan["seccomp"]), plan["runAs"])
        argv = ["/env/bin/python", "-m", "supervisor.forking.zygote", module]
        os.execve(argv[0], argv, plan["variables"])
    except OSError as error:
        os.write(2, f"cannot start a zygote: {error}\n".encode())
    finally:
        os._exit(1)
