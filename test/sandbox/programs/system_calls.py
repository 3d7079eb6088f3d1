"""Makes system calls whose arguments would do no harm if they were let through, and reports how each ended."""

import ctypes
import errno
import json
import os
import platform
import socket
import sys
import threading

CLONE_NEWUSER, CLONE_FS = 0x10000000, 0x200
NUMBERS = {"x86_64": {"clone": 56, "keyctl": 250, "bpf": 321}, "aarch64": {"clone": 220, "keyctl": 219, "bpf": 280}}

libc = ctypes.CDLL(None, use_errno=True)
numbers = NUMBERS[platform.machine()]


def ended(result):
    return errno.errorcode[ctypes.get_errno()] if result < 0 else "ok"


if sys.argv[1:] == ["x32"]:
    libc.syscall(0x40000000 | 39)
    sys.exit(0)

thread = threading.Thread(target=int)
thread.start()
thread.join()
# Without the filter each of these succeeds or fails with another error.
results = {
    "unshare": ended(libc.unshare(0)),
    "clone": ended(libc.syscall(numbers["clone"], CLONE_NEWUSER | CLONE_FS, 0, 0, 0, 0)),
    "clone3": ended(libc.syscall(435, 0, 0)),
    "io_uring_setup": ended(libc.syscall(425, 0, 0)),
    "ptrace": ended(libc.ptrace(2, 99999, 0, 0)),
    "keyctl": ended(libc.syscall(numbers["keyctl"], 9999, 0, 0, 0, 0)),
    "bpf": ended(libc.syscall(numbers["bpf"], 9999, 0, 0)),
    "limits of process 1": ended(libc.prlimit(1, 0, None, None)),
    "packet socket": ended(libc.socket(socket.AF_PACKET, socket.SOCK_RAW, 0)),
    "unix socket": ended(libc.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0)),
    "memfd_create": ended(libc.memfd_create(b"name", 0)),
}
os.write(5, f"{json.dumps(results)}\n".encode())
