"""The subject's objects that the judge holds handles to."""

import itertools
import types
from typing import Any

from ..wire.calls import exception_parts
from ..wire.codec import Node, Writer
from ..wire.values import frozen_time_value, value_beneath

_MAX_CAUSES = 4


class Exports:
    def __init__(self) -> None:
        self.objects: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        # How often each was sent. A release counts down, so one that crosses a new mention does no harm.
        self._mentions: dict[int, int] = {}
        self._next = itertools.count(1)
        self._causes = 0

    def get(self, number: int) -> Any:
        return self.objects[number]

    def number(self, value: Any) -> int:
        number = self._numbers.get(id(value))
        if number is None:
            number = self._numbers[id(value)] = next(self._next)
            self.objects[number] = value
        self._mentions[number] = self._mentions.get(number, 0) + 1
        return number

    def release(self, *pairs: int) -> None:
        for number, mentions in zip(pairs[::2], pairs[1::2], strict=True):
            self._mentions[number] -= mentions
            if self._mentions[number] <= 0:
                del self._mentions[number], self._numbers[id(self.objects.pop(number))]

    def write(self, value: Any, writer: Writer) -> Node:
        cls = type(value)
        if issubclass(cls, type):
            return ["class", self.number(value)]
        if issubclass(cls, types.ModuleType):
            names = vars(value)
            return ["module", self.number(value), *writer.write_all([names.get("__name__"), names.get("__file__")])]
        if issubclass(cls, BaseException):
            return self._write_exception(value, writer)
        copied = value_beneath(cls)
        if copied is None:
            return ["object", self.number(value), self.number(cls)]
        parts = writer.write_all(copied.parts(value))
        if frozen_time_value(cls):
            return [copied.tag, *parts]
        return ["object", self.number(value), self.number(cls), *parts]

    def _write_exception(self, error: BaseException, writer: Writer) -> Node:
        chained = (error.__cause__, error.__context__) if self._causes < _MAX_CAUSES else (None, None)
        self._causes += 1
        try:
            parts = writer.write_all([*exception_parts(error), *chained, error.__suppress_context__])
        finally:
            self._causes -= 1
        return ["exception", self.number(error), self.number(type(error)), *parts]
