"""Takes a resource until it is stopped. Each loop has a bound, so that a broken limit cannot harm the host."""

import contextlib
import errno
import itertools
import os
import sys
import time

MIB = 1 << 20


def memory(megabytes, then="exit"):
    held = [b"x" * MIB for _ in range(int(megabytes))]
    if then == "wait":
        time.sleep(120)
    return len(held)


def memory_in_children(children, megabytes):
    for _ in range(int(children)):
        if os.fork() == 0:
            memory(megabytes, "wait")
            os._exit(0)
    os.wait()


def shared_memory(children, megabytes):
    held = b"x" * (int(megabytes) * MIB)
    for _ in range(int(children)):
        if os.fork() == 0:
            time.sleep(0.3)
            os._exit(0)
    for _ in range(int(children)):
        os.wait()
    return len(held)


def until_refused(step, bound):
    for count in range(bound):
        try:
            step()
        except OSError as error:
            return f"{errno.errorcode[error.errno]} {count}"
    return "never refused"


def processes():
    def fork():
        if os.fork() == 0:
            os.closerange(0, 6)
            time.sleep(120)
            os._exit(0)

    return until_refused(fork, 400)


def disk(folder, then="exit"):
    file = os.open(f"{folder}/big", os.O_WRONLY | os.O_CREAT)
    result = until_refused(lambda: os.write(file, b"x" * MIB), 700)
    if then == "wait":
        time.sleep(120)
    return result


def files(folder):
    names = itertools.count()
    return until_refused(lambda: os.mknod(f"{folder}/{next(names)}"), 150_000)


def open_files():
    return until_refused(lambda: os.open("/dev/null", os.O_RDONLY), 2000)


def output():
    for _ in range(32):
        sys.stderr.write("x" * MIB)
    sys.stderr.flush()
    return "the end"


def events():
    with contextlib.suppress(OSError), open(5, "wb") as stream:
        stream.write(b"first\n")
        for _ in range(100):
            stream.write(b"x" * MIB)
    time.sleep(120)


print(globals()[sys.argv[1]](*sys.argv[2:]), flush=True)
