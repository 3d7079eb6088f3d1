"""The doctor's trial: a judge and a subject that each look at their own sandbox and exchange what they saw."""

import json
import os
import socket
import sys


def flaws() -> list[str]:
    with open("/proc/self/status") as file:
        status = dict(line.rstrip("\n").split(":\t", 1) for line in file if ":\t" in line)
    checks = {
        "it has a network": [name for _, name in socket.if_nameindex() if name != "lo" and has_route(name)],
        "it has capabilities": int(status["CapEff"], 16) or int(status["CapBnd"], 16),
        "it has no seccomp filter": status["Seccomp"] != "2",
        "its system is writable": not all(map(is_read_only, ("/", "/usr/lib", "/env"))),
    }
    return [flaw for flaw, found in checks.items() if found]


def is_read_only(path: str) -> bool:
    """By the last mount that holds it. gVisor's statvfs does not tell."""
    with open("/proc/self/mounts") as file:
        options = {fields[1]: fields[3] for fields in map(str.split, file)}
    place = os.path.realpath(path)
    holder = max((point for point in options if os.path.commonpath([point, place]) == point), key=len)
    return "ro" in options[holder].split(",")


def has_route(interface: str) -> bool:
    """Tunnel drivers put an idle device in every network namespace."""
    with open("/proc/net/route") as file:
        return any(line.split()[0] == interface for line in file)


def main() -> None:
    if sys.argv[1] == "subject":
        os.write(4, json.dumps(flaws()).encode())
        return
    with open(4, "rb") as subject:
        found = {*flaws(), *json.load(subject)}
    os.write(5, json.dumps(sorted(found)).encode() + b"\n")


if __name__ == "__main__":
    main()
