"""The memory and process limits of one program, in the guest's own cgroups."""

import itertools
import os

from .machine import write_setting

ROOT = "/sys/fs/cgroup"
_names = itertools.count()


def delegate_controllers() -> None:
    """With `cpu`, a program's many busy processes cannot starve its peer, or the supervisor that must stop it."""
    write_setting(f"{ROOT}/cgroup.subtree_control", "+cpu +memory +pids")


class Cgroup:
    def __init__(self, memory_bytes: int, processes: int) -> None:
        self.folder = f"{ROOT}/program-{next(_names)}"
        os.mkdir(self.folder)
        write_setting(f"{self.folder}/memory.oom.group", "1")
        write_setting(f"{self.folder}/pids.max", str(processes))
        self.limit_memory(memory_bytes)

    def limit_memory(self, memory_bytes: int) -> None:
        write_setting(f"{self.folder}/memory.max", str(memory_bytes))

    def open_membership(self) -> int:
        return os.open(f"{self.folder}/cgroup.procs", os.O_WRONLY)

    def memory_record(self) -> dict[str, object]:
        events = {name: int(count) for name, count in map(str.split, self._read("memory.events").splitlines())}
        cause = "limit" if events["oom"] else "host"
        peak = int(self._read("memory.peak")) if os.path.exists(f"{self.folder}/memory.peak") else None
        return {"peakBytes": peak, "killedBy": cause if events["oom_kill"] else None}

    def _read(self, name: str) -> str:
        with open(f"{self.folder}/{name}", "rb") as file:
            return file.read().decode()
