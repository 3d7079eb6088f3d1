"""A varied input can send a call into C for hours, where only the end of the process stops it."""

import mmap
import os
import signal
from collections.abc import Callable, Sequence
from typing import NoReturn

Job = Callable[[], None]


def run_supervised(jobs: Sequence[Job], seconds: float) -> None:
    """Do jobs in a child until it has had that much processor time.

    A job can end the child, as `ITIMER_VIRTUAL` does there. Another child then takes up the rest.
    """
    begun = memoryview(mmap.mmap(-1, 4)).cast("I")
    while begun[0] < len(jobs) and seconds > 0:
        child = os.fork()
        if child == 0:
            _work(jobs, begun, seconds)
        _, status, usage = os.wait4(child, 0)
        seconds = 0 if status == 0 else seconds - usage.ru_utime - usage.ru_stime


def _work(jobs: Sequence[Job], begun: memoryview, seconds: float) -> NoReturn:
    try:
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
        for job in jobs[begun[0] :]:
            if sum(os.times()[:2]) >= seconds:
                break
            begun[0] += 1
            job()
        os._exit(0)
    finally:
        os._exit(1)
