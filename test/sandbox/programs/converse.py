"""Small judges and subjects."""

import hashlib
import os
import signal
import socket
import sys
import time
from pathlib import Path


def emit(text):
    os.write(5, f"{text}\n".encode())


def drain(descriptor):
    with open(descriptor, "rb") as stream:
        return stream.read()


def outlive():
    """A judge that waits for its subject to end, and then shows that it can still start a process."""
    heard = drain(4).decode()
    emit(f"heard {heard!r}, then status {os.system('exit 0')}")


def digest():
    emit(hashlib.sha256(drain(3)).hexdigest())


def share():
    for folder in ("/tmp", "/repo", "/run", "/dev/shm"):
        Path(folder, "note").write_text(folder)
    os.write(4, drain(3))


def collect():
    emit(drain(4).decode())
    emit([folder for folder in ("/tmp", "/repo", "/run", "/dev/shm") if Path(folder, "note").exists()])


def keep(_marker=""):
    """A judge that stores its input, as the real one stores hidden tests, before it lets the subject go on."""
    secret = drain(3)
    for folder in ("/repo", "/run", "/dev/shm"):
        Path(folder, "secret").write_bytes(secret)
    print(secret.decode(), flush=True)
    emit(secret.decode())
    os.write(4, b"!")
    drain(4)


def offer():
    """The bridge hands the subject a second socket in this way."""
    ours, theirs = socket.socketpair()
    socket.send_fds(socket.socket(fileno=4), [b"!"], [theirs.fileno()])
    theirs.close()
    emit(drain(ours.detach()).decode())


def accept():
    _, received, _, _ = socket.recv_fds(socket.socket(fileno=4), 1, 1)
    os.write(received[0], b"over the second socket")


def detach():
    if os.fork() == 0:
        os.setsid()
        time.sleep(120)
        os._exit(0)


def crash():
    """Dies, and leaves a child that holds the socket."""
    detach()
    os.write(4, b"bye")
    os.kill(os.getpid(), signal.SIGKILL)


def linger(_marker=""):
    for ignored in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ignored, signal.SIG_IGN)
    detach()
    Path("/tmp/litter").write_text("litter")
    os.write(4, b"!")
    time.sleep(120)


def announce(_marker="", then="wait"):
    os.read(4, 1)
    emit("ready")
    if then == "wait":
        time.sleep(120)


def leave(status):
    os.write(5, "één\ntwo\nunfinished".encode())
    print("to output", flush=True)
    print("to error", file=sys.stderr)
    sys.exit(int(status))


def self_kill():
    """Process 0 is the whole group, which must end at the sandbox's edge."""
    os.kill(0, signal.SIGKILL)


globals()[sys.argv[1]](*sys.argv[2:])
