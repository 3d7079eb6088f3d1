"""What the guest as a whole needs before its snapshot is taken, and after it is restored."""

import ctypes
import fcntl
import os
import struct
import time

RNDADDENTROPY, RNDRESEEDCRNG = 0x40085203, 0x5207
MS_RDONLY, MS_NOSUID, MS_NODEV = 1, 2, 4
ENVIRONMENT_DISK = "vdc"
DISK_DRIVER = "/sys/bus/virtio/drivers/virtio_blk"

libc = ctypes.CDLL(None, use_errno=True)


def checked(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def write_setting(path: str, value: str) -> None:
    with open(path, "wb", buffering=0) as file:
        file.write(value.encode())


def harden() -> None:
    for name, value in {"modules_disabled": 1, "dmesg_restrict": 1, "kptr_restrict": 2}.items():
        write_setting(f"/proc/sys/kernel/{name}", str(value))
    # As on a host, a program is stopped by its cgroup, and not refused by a guess at what this guest can hold.
    write_setting("/proc/sys/vm/overcommit_memory", "1")


def warm_up() -> None:
    """Reads what every run needs, so that the snapshot has it in memory."""
    with open("/proc/self/maps", "rb") as maps:
        paths = {os.fsdecode(line.split()[-1]) for line in maps if b" /" in line}
    paths |= {f"{folder}/{name}" for folder, _, names in os.walk("/bridge") for name in names}
    for path in ["/fixbond/bwrap", *paths]:
        with open(path, "rb") as file:
            file.read()


def detach_environment() -> str:
    """Each run has another disk in this place, so the snapshot must know nothing of it, not even its size."""
    device = os.path.basename(os.readlink(f"/sys/block/{ENVIRONMENT_DISK}/device"))
    write_setting(f"{DISK_DRIVER}/unbind", device)
    return device


def attach_environment(device: str) -> None:
    write_setting(f"{DISK_DRIVER}/bind", device)
    flags = ctypes.c_ulong(MS_RDONLY | MS_NOSUID | MS_NODEV)
    checked(libc.mount(f"/dev/{ENVIRONMENT_DISK}".encode(), b"/env", b"erofs", flags, None))


def renew(seed: bytes, now: float) -> None:
    """Every run wakes with the snapshot's clock and random state."""
    with open("/dev/urandom", "wb") as pool:
        fcntl.ioctl(pool, RNDADDENTROPY, struct.pack("ii", len(seed) * 8, len(seed)) + seed)
        fcntl.ioctl(pool, RNDRESEEDCRNG)
    time.clock_settime(time.CLOCK_REALTIME, now)


def idle_milliseconds() -> int:
    with open("/proc/uptime", "rb") as file:
        return round(float(file.read().split()[1]) * 1000)
