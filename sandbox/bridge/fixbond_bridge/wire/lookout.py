"""Watches a socket for a moment before sleeping on it. Waking an idle core takes longer than most answers do."""

import os
import sys
from select import select

#: Some hundreds of microseconds. Not by a clock, since tests freeze those.
_LOOKS = range(300)
_MAX_PAUSE = 1024


class Lookout:
    """Watching is waste if the other side is slow, or waits for this very core. So each miss makes it rarer."""

    def __init__(self, descriptor: int) -> None:
        self._watched = (descriptor,)
        #: How many waits go unwatched after the next miss, and how many are still to.
        self._pause = 0
        self._to_skip = 0 if len(os.sched_getaffinity(0)) > 1 else sys.maxsize

    def linger(self) -> None:
        if self._to_skip:
            self._to_skip -= 1
            return
        watched = self._watched
        for look in _LOOKS:
            if select(watched, (), (), 0)[0]:
                # What is there at once says nothing: the other side may have run in this one's place.
                if look:
                    self._pause >>= 1
                return
        self._to_skip = self._pause
        self._pause = min(2 * self._pause + 1, _MAX_PAUSE)
