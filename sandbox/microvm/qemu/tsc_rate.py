"""Prints the rate of this processor's time-stamp counter in kHz, which Linux shows to no ordinary user."""

import ctypes
import mmap
import time
from collections.abc import Callable

# rdtsc; shl rdx, 32; or rax, rdx; ret
READ_COUNTER = bytes.fromhex("0f31 48c1e220 4809d0 c3")


def reading(counter: Callable[[], int]) -> tuple[int, int]:
    """The clock and the counter at one moment: of many tries, the one that was least disturbed."""
    tries = [(time.monotonic_ns(), counter(), time.monotonic_ns()) for _ in range(200)]
    before, ticks, _ = min(tries, key=lambda one: one[2] - one[0])
    return before, ticks


def main() -> None:
    page = mmap.mmap(-1, mmap.PAGESIZE, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    page.write(READ_COUNTER)
    counter = ctypes.CFUNCTYPE(ctypes.c_uint64)(ctypes.addressof(ctypes.c_char.from_buffer(page)))
    start, first = reading(counter)
    time.sleep(0.1)
    end, last = reading(counter)
    print((last - first) * 1_000_000 // (end - start))


if __name__ == "__main__":
    main()
