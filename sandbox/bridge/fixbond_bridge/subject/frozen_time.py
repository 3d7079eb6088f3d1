"""Keeps the subject's clock where a test has frozen the judge's."""

import importlib
from typing import Any


class FrozenTime:
    def __init__(self) -> None:
        self._freezer: Any = None
        self._clock: Any = None
        self._settings: tuple[Any, ...] = ()

    def move_to(self, moment: Any, *settings: Any) -> None:
        """Freeze at `moment`, with freezegun's offset and ticking. None thaws."""
        if self._freezer is not None and (moment is None or settings != self._settings):
            self._freezer.stop()
            self._freezer = None
        if moment is None:
            return
        if self._freezer is None:
            offset, tick = self._settings = settings
            self._freezer = importlib.import_module("freezegun").freeze_time(moment, tz_offset=offset, tick=tick)
            self._clock = self._freezer.start()
        else:
            self._clock.move_to(moment)
