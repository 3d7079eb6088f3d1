"""Times a fixed piece of ordinary Python. The guest's time over the host's says how much slower the guest is."""

import time


def _work() -> list[tuple[str, float]]:
    totals: dict[str, float] = {}
    for number in range(50):
        key = f"key-{number % 11}".upper()
        totals[key] = totals.get(key, 0.0) + sum(divmod(number, 7)) / 3
    return sorted(totals.items(), key=lambda item: item[1])


def _timed() -> int:
    started = time.perf_counter_ns()
    _work()
    return time.perf_counter_ns() - started


def pace() -> int:
    """In nanoseconds. The best of many short tries is the same on a busy host as on an idle one."""
    return min(_timed() for _ in range(400))


if __name__ == "__main__":
    print(pace())
