"""Starts a process with exactly the descriptors that it is meant to have."""

import fcntl
import os
import signal


def spawn(argv: list[str], descriptors: dict[int, int], cgroups: list[int]) -> int:
    """`cgroups` are open membership files."""
    pid = os.fork()
    if pid != 0:
        return pid
    try:
        os.dup2(descriptors[2], 2)
        join_cgroups(cgroups)
        keep_only(descriptors)
        # Python ignores these, and a child would inherit that.
        for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored, signal.SIG_DFL)
        os.execve(argv[0], argv, {})
    except OSError as error:
        os.write(2, f"cannot start {argv[0]}: {error}\n".encode())
    finally:
        os._exit(1)


def join_cgroups(cgroups: list[int]) -> None:
    for cgroup in cgroups:
        os.write(cgroup, b"0")


def keep_only(descriptors: dict[int, int]) -> None:
    """`descriptors` maps the number that each is to have to the number that it has now. All others are closed."""
    first_spare = max(descriptors) + 1
    spares = {number: fcntl.fcntl(source, fcntl.F_DUPFD, first_spare) for number, source in descriptors.items()}
    for number, spare in spares.items():
        os.dup2(spare, number)
    for name in os.listdir("/proc/self/fd"):
        if int(name) not in descriptors:
            # Unlike close, this accepts the listing's own descriptor, which has gone already.
            os.closerange(int(name), int(name) + 1)
