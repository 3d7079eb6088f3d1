"""Starts a process with exactly the descriptors that it is meant to have."""

import fcntl
import os
import signal

FIRST_SPARE = 64


def spawn(argv: list[str], descriptors: dict[int, int], cgroups: list[int]) -> int:
    """`descriptors` maps a number in the child to a descriptor here. `cgroups` are open membership files."""
    pid = os.fork()
    if pid != 0:
        return pid
    try:
        spares = {number: fcntl.fcntl(source, fcntl.F_DUPFD, FIRST_SPARE) for number, source in descriptors.items()}
        os.dup2(spares[2], 2)
        for cgroup in cgroups:
            os.write(cgroup, b"0")
        for number, spare in spares.items():
            os.dup2(spare, number)
        for name in os.listdir("/proc/self/fd"):
            if int(name) not in descriptors:
                # Unlike close, this accepts the listing's own descriptor, which has gone already.
                os.closerange(int(name), int(name) + 1)
        # Python ignores these, and a child would inherit that.
        for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored, signal.SIG_DFL)
        os.execve(argv[0], argv, {})
    except OSError as error:
        os.write(2, f"cannot start {argv[0]}: {error}\n".encode())
    finally:
        os._exit(1)
