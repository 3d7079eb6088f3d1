"""Measures a program's memory from /proc, for hosts that have no cgroup to do it."""

import os


def memory_used(roots: list[int | None], own_processes: int, disks: list[str]) -> tuple[int, int]:
    """The bytes that the processes from `roots` down and their files hold now, and the most that one has held."""
    processes = family(roots)
    # The sandbox's own processes and one Python share next to nothing, and resident sizes are far cheaper to read.
    exact = len(processes) > own_processes
    total = sum(share(path, fields) if exact else resident(fields) for path, fields in processes)
    highest = max((fields.get(b"VmHWM", 0) for _, fields in processes), default=0)
    return total * 1024 + sum(map(disk_used, disks)), highest * 1024


def family(roots: list[int | None]) -> list[tuple[str, dict[bytes, int]]]:
    children: dict[int, list[tuple[int, dict[bytes, int]]]] = {}
    found: list[tuple[int, dict[bytes, int]]] = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        fields = read_fields(f"/proc/{name}/status")
        siblings = found if int(name) in roots else children.setdefault(fields.get(b"PPid", 0), [])
        siblings.append((int(name), fields))
    for pid, _ in found:
        found.extend(children.pop(pid, []))
    return [living_thread(pid, fields) for pid, fields in found]


def living_thread(pid: int, fields: dict[bytes, int]) -> tuple[str, dict[bytes, int]]:
    """A process whose first thread has exited shows its memory only under the others."""
    if b"VmRSS" not in fields:
        try:
            threads = os.listdir(f"/proc/{pid}/task")
        except OSError:
            threads = []
        for path in (f"/proc/{pid}/task/{thread}" for thread in threads):
            if b"VmRSS" in (found := read_fields(f"{path}/status")):
                return path, found
    return f"/proc/{pid}", fields


def resident(fields: dict[bytes, int]) -> int:
    return fields.get(b"VmRSS", 0) + fields.get(b"VmSwap", 0) + fields.get(b"VmPTE", 0)


def share(path: str, fields: dict[bytes, int]) -> int:
    """Counts the pages that forked processes share only once."""
    rollup = read_fields(f"{path}/smaps_rollup")
    if b"Pss" in rollup:
        return rollup[b"Pss"] + rollup.get(b"SwapPss", 0) + fields.get(b"VmPTE", 0)
    # It has either just ended, or made itself unreadable and is charged in full.
    return resident(read_fields(f"{path}/status"))


def disk_used(path: str) -> int:
    usage = os.statvfs(path)
    return (usage.f_blocks - usage.f_bfree) * usage.f_frsize


def read_fields(path: str) -> dict[bytes, int]:
    """The numeric `Name: value` lines of a file in /proc, or none if its process has gone."""
    try:
        with open(path, "rb") as file:
            rows = [line.split() for line in file.read().split(b"\n")]
    except OSError:
        return {}
    return {row[0][:-1]: int(row[1]) for row in rows if len(row) > 1 and row[1].isdigit()}
