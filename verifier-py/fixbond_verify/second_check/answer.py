"""What the second check says to one question."""

from dataclasses import dataclass
from typing import Literal

from ..statement import Verdict


@dataclass(frozen=True)
class Answer:
    opinion: Literal["agree", "disagree", "unsure"]
    reason: str
    verdict: Verdict | Literal["NONE"] = "NONE"
