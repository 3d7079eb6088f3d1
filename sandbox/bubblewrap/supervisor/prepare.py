"""The privileged steps, all taken before any program starts."""

from __future__ import annotations

import ctypes
import os
import signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .plan import Disk, Plan

MS_NOSUID, MS_NODEV, MS_NOEXEC = 2, 4, 8
PR_SET_PDEATHSIG = 1

libc = ctypes.CDLL(None, use_errno=True)


def write_files(files: dict[str, str]) -> None:
    os.umask(0o022)
    for path, text in files.items():
        with open(path, "wb") as file:
            file.write(text.encode())


def prepare(plan: Plan) -> None:
    # The kernel gives a nested sandbox a /proc only if one is in full view, and bubblewrap covers parts of its own.
    mount("proc", "/proc", MS_NOEXEC, "")
    for disk in plan["disks"]:
        mount_disk(disk, plan["runAs"] or 0)
    if plan["runAs"] is not None:
        become(plan["runAs"])
    for disk in plan["disks"]:
        for folder in disk["folders"]:
            os.mkdir(os.path.join(disk["path"], folder))


def mount_disk(disk: Disk, owner: int) -> None:
    """bubblewrap's own --tmpfs cannot limit the number of files."""
    os.makedirs(disk["path"], exist_ok=True)
    size = f"size={disk['megabytes']}m,nr_inodes={disk['files']}"
    mount("tmpfs", disk["path"], 0, f"{size},mode=755,uid={owner},gid={owner}")


def mount(kind: str, path: str, flags: int, options: str) -> None:
    all_flags = ctypes.c_ulong(flags | MS_NOSUID | MS_NODEV)
    if libc.mount(kind.encode(), path.encode(), kind.encode(), all_flags, options.encode()) != 0:
        raise OSError(ctypes.get_errno(), f"cannot mount {kind}: {os.strerror(ctypes.get_errno())}", path)


def become(user: int) -> None:
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    # Changing user cancels --die-with-parent.
    die_with_parent()


def die_with_parent() -> None:
    libc.prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
