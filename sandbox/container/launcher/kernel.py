"""The uses of prctl, for which Python has no function."""

import ctypes
import os
import struct

PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 4, 22, 38
SECCOMP_MODE_FILTER = 2
INSTRUCTION_BYTES = 8

libc = ctypes.CDLL(None, use_errno=True)


def set_dumpable(dumpable: bool) -> None:
    prctl(PR_SET_DUMPABLE, dumpable)


def install_filter(instructions: bytes) -> None:
    """It comes on top of the engine's own filter, and holds whatever that one is."""
    code = ctypes.create_string_buffer(instructions)
    header = struct.pack("HP", len(instructions) // INSTRUCTION_BYTES, ctypes.addressof(code))
    program = ctypes.create_string_buffer(header)
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))


def prctl(option: int, first: int, second: int = 0) -> None:
    if libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))) != 0:
        raise OSError(ctypes.get_errno(), f"prctl {option}: {os.strerror(ctypes.get_errno())}")
