"""The subject's half of the benchmark."""

import os
import socket
import threading


def add(left: int, right: int) -> int:
    return left + right


class Account:
    def __init__(self) -> None:
        self.balance = 3

    def plus(self, amount: int) -> int:
        return self.balance + amount


def keep_to(cores: tuple[int, ...]) -> None:
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), cores)


def start_echo(path: str) -> None:
    """Send back whatever arrives, with nothing but the two system calls."""

    def echo() -> None:
        descriptor, read, write = connection.fileno(), os.read, os.write
        while data := read(descriptor, 256):
            write(descriptor, data)

    connection = socket.socket(socket.AF_UNIX)
    connection.connect(path)
    threading.Thread(target=echo, daemon=True).start()
