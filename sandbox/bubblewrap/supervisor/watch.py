"""The supervisor's loop, from the programs' start until the last of their processes has gone."""

import select
import time

from .memory import memory_used
from .program import Program

HOST = 0
SAMPLE_SECONDS = 0.02


def watch(programs: list[Program]) -> None:
    """The run ends with the first program, at a fault or a memory limit, or when the host closes our standard input."""
    readers = {descriptor: read for program in programs for descriptor, read in program.readers.items()}
    sampling = any(program.plan["watchedMemory"] is not None for program in programs)
    next_sample = 0.0
    ending = False
    while readers:
        pause = max(0.0, next_sample - time.monotonic()) if sampling and not ending else None
        ready = select.select([*readers] if ending else [HOST, *readers], [], [], pause)[0]
        for descriptor in ready:
            if descriptor != HOST and not readers[descriptor]():
                del readers[descriptor]
        if not ending:
            broken = any(program.broke() for program in programs)
            ending = HOST in ready or programs[0].monitor_status is not None or broken
            if ending or (sampling and time.monotonic() >= next_sample):
                ending = any([exceeds_memory(program) for program in programs]) or ending
                next_sample = time.monotonic() + SAMPLE_SECONDS
        if ending:
            for program in programs:
                program.stop()
    for program in programs:
        collect_init(program)


def exceeds_memory(program: Program) -> bool:
    now, highest = memory_used(program.roots(), program.own_processes, program.plan["chargedDisks"])
    program.peak_bytes = max(program.peak_bytes, now, highest)
    limit = program.plan["watchedMemory"]
    program.over_memory = limit is not None and program.peak_bytes > limit
    return program.over_memory


def collect_init(program: Program) -> None:
    """A monitor that ends first leaves its child to us, and with it the peak memory of a short-lived program."""
    try:
        if program.init is not None:
            program.reap(program.init)
    except ChildProcessError:
        return
