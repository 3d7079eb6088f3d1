"""Repeating an action that may fail."""

import logging

log = logging.getLogger("backoff")


class GaveUp(Exception):
    def __init__(self, attempts):
        super().__init__(f"gave up after {attempts} attempts")
        self.attempts = attempts


def delay(attempt):
    return min(0.1 * 2**attempt, 5.0)


def retry(action, attempts, sleep, on=(OSError,)):
    """Call action until it works, and pause between attempts."""
    if attempts < 1:
        raise ValueError("need at least one attempt")
    for attempt in range(attempts):
        try:
            return action()
        except on as error:
            log.warning("attempt %d failed: %s", attempt + 1, error)
            sleep(delay(attempt))
    raise GaveUp(attempts)
