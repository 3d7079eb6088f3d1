"""What a verification gives. `to_json` is the object that the specification defines."""

from dataclasses import dataclass, field
from typing import Literal

from .errata import Errata
from .errors import ErrorCode
from .json_text import Json
from .service.check_terms import Service
from .service.decision import Decision
from .statement import Verdict


@dataclass(frozen=True)
class Valid:
    """The receipt is authentic and meets every option. Its verdict may still be FAIL."""

    valid: Literal[True] = field(default=True, init=False)
    development: bool
    id: str
    verdict: Verdict
    reason: str
    issued_at: str
    key_id: str
    key_role: str
    key_algorithm: str
    revocations_known_until: str
    patch_checked: bool
    task_checked: bool
    statement: dict[str, Json]
    service: Service | None
    decision: Decision | None
    errata: Errata | None

    def to_json(self) -> dict[str, Json]:
        result: dict[str, Json] = {
            "valid": True,
            "development": self.development,
            "id": self.id,
            "verdict": self.verdict,
            "reason": self.reason,
            "issuedAt": self.issued_at,
            "key": {"id": self.key_id, "role": self.key_role, "algorithm": self.key_algorithm},
            "revocationsKnownUntil": self.revocations_known_until,
            "checked": {"patch": self.patch_checked, "task": self.task_checked},
            "statement": self.statement,
        }
        if self.service is not None:
            result["service"] = self.service.to_json()
        if self.decision is not None:
            result["decision"] = self.decision.to_json()
        if self.errata is not None:
            result |= self.errata.to_json()
        return result


@dataclass(frozen=True)
class Invalid:
    """The first check that failed. `development` is None until a key list has been authenticated."""

    valid: Literal[False] = field(default=False, init=False)
    development: bool | None
    code: ErrorCode
    message: str
    hint: str

    def __bool__(self) -> bool:
        # Otherwise `if verify_receipt(...)` would accept a forgery.
        return False

    def to_json(self) -> dict[str, Json]:
        return {
            "valid": False,
            "development": self.development,
            "code": self.code,
            "message": self.message,
            "hint": self.hint,
        }


Result = Valid | Invalid
