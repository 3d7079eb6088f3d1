"""The nursery: process 1 of an outer sandbox that outlasts its runs. It keeps the zygotes, and forks supervisors.

It reads no task, no patch and no event. Those pass through descriptors that it only hands on.
"""

from __future__ import annotations

import _socket
import json
import os
import select
import signal
import sys

from ..prepare import MS_NOEXEC, mount, write_files
from .start_supervisor import start_supervisor
from .start_zygote import start_zygote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .plan import Knock, NurseryPlan

HOST = 0


def main() -> None:
    plan: NurseryPlan = json.loads(sys.stdin.buffer.readline())
    write_files(plan["files"])
    # For the same reason as in `prepare`.
    mount("proc", "/proc", MS_NOEXEC, "")
    zygotes = {role: start_zygote(plan, module) for role, module in plan["preloads"].items()}
    # The kernel then reaps the supervisors, and whatever else falls to process 1.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    door = _socket.socket(_socket.AF_UNIX)
    door.bind(plan["door"])
    os.chmod(plan["door"], 0o600)
    door.listen(_socket.SOMAXCONN)
    if not all(zygote.recv(1) for zygote in zygotes.values()):
        sys.exit(1)
    print("ready", flush=True)

    arrived: dict[int, dict[int, int]] = {}
    while HOST not in select.select([HOST, door.fileno()], [], [])[0]:
        connection = door._accept()[0]  # type: ignore[attr-defined]
        knock = read_knock(connection)
        if knock is None:
            os.close(connection)
            continue
        connections = arrived.setdefault(knock["run"], {})
        connections[knock["number"]] = connection
        if len(connections) == knock["files"].count(None):
            start_supervisor(plan, zygotes, arrived.pop(knock["run"]), knock["files"])


def read_knock(connection: int) -> Knock | None:
    """Four bytes of length, then JSON. What follows is the run's own."""
    reader = _socket.socket(fileno=connection)
    try:
        length = int.from_bytes(reader.recv(4, _socket.MSG_WAITALL), "big")
        knock: Knock = json.loads(reader.recv(length, _socket.MSG_WAITALL))
    except (OSError, ValueError):
        return None
    finally:
        reader.detach()
    return knock


main()
os._exit(0)
