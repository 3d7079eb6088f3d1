"""Takes typed values out of parsed JSON, and names the place of the first that does not fit."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NoReturn, TypeVar

from .errors import ErrorCode, RefusalError
from .json_text import Json, quote

T = TypeVar("T")
Word = TypeVar("Word", bound=str)

_TIME = r"[2-9][0-9]{3}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]Z"


@dataclass(slots=True)
class Field:
    value: Json
    code: ErrorCode
    document: str
    path: str = "$"

    def refuse(self, problem: str) -> NoReturn:
        raise RefusalError(self.code, f"{self.document} is malformed: {self.path} {problem}.")

    def __getitem__(self, name: str) -> Field:
        members = self.members()
        if name not in members:
            self.refuse(f"has no member {quote(name)}")
        return Field(members[name], self.code, self.document, f"{self.path}.{name}")

    def members(self) -> dict[str, Json]:
        if not isinstance(self.value, dict):
            self.refuse("is not an object")
        return self.value

    def allow_only(self, *names: str) -> None:
        for name in self.members():
            if name not in names:
                self.refuse(f"has the unexpected member {quote(name)}")

    def elements(self, most: int | None = None) -> list[Field]:
        if not isinstance(self.value, list):
            self.refuse("is not an array")
        if most is not None and len(self.value) > most:
            self.refuse(f"has more than {most} elements")
        return [Field(item, self.code, self.document, f"{self.path}[{at}]") for at, item in enumerate(self.value)]

    def sole_element(self) -> Field:
        if not isinstance(self.value, list) or len(self.value) != 1:
            self.refuse("is not an array of exactly one")
        return self.elements(1)[0]

    def or_null(self, read: Callable[[Field], T]) -> T | None:
        return None if self.value is None else read(self)

    def optional(self, name: str, read: Callable[[Field], T]) -> T | None:
        return read(self[name]) if name in self.members() else None

    def boolean(self) -> bool:
        if not isinstance(self.value, bool):
            self.refuse("is not true or false")
        return self.value

    def count(self) -> int:
        # The parser gives an int only for a safe integer. To Python, a bool is an int too.
        if not isinstance(self.value, int) or isinstance(self.value, bool) or self.value < 0:
            self.refuse("is not an integer from 0 to 2^53 - 1")
        return self.value

    def string(self) -> str:
        if not isinstance(self.value, str):
            self.refuse("is not a string")
        return self.value

    def one_of(self, words: tuple[Word, ...]) -> Word:
        for word in words:
            if self.value == word:
                return word
        self.refuse(f"is not {' or '.join(words)}")

    def matching(self, pattern: str, description: str) -> str:
        if not re.fullmatch(pattern, self.string()):
            self.refuse(f"is not {description}")
        return self.string()

    def label(self) -> str:
        return self.matching(r"(?s).{0,200}", "a string of at most 200 characters")

    def digest(self) -> str:
        return self.matching(r"[0-9a-f]{64}", "64 lower-case hex digits")

    def digests(self) -> tuple[bytes, ...]:
        """What the specification calls a path."""
        return tuple(bytes.fromhex(element.digest()) for element in self.elements(64))

    def text(self, most: int) -> str:
        return self.matching(rf"[^\ud800-\udfff]{{0,{most}}}", f"well-formed text of at most {most:,} characters")

    def address(self) -> str:
        return self.matching(r"0x[0-9a-f]{40}", "0x and 40 lower-case hex digits")

    def amount(self) -> int:
        amount = int(self.matching(r"0|[1-9][0-9]{0,77}", "an amount in decimal digits"))
        if amount >= 2**256:
            self.refuse("is not below 2^256")
        return amount

    def window(self) -> int:
        if not 1 <= self.count() <= 7_776_000:
            self.refuse("is not from 1 second to 90 days")
        return self.count()

    def name(self) -> str:
        return self.matching(r"[a-z0-9-]{1,32}", "1 to 32 lower-case letters, digits and hyphens")

    def time(self) -> str:
        text = self.matching(_TIME, "a time like 2030-01-31T23:59:59Z")
        try:
            datetime.fromisoformat(text[:-1])
        except ValueError:
            self.refuse("is not a date in the calendar")
        return text
