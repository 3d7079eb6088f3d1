"""Step 29: the reviewer's signed decision about a held receipt."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from ..errors import RefusalError
from ..field import Field
from ..json_file import read_json_file
from ..json_text import Json
from .check_terms import Service
from .evm_signature import recover_signer

Outcome = Literal["pay", "refund", "unwind"]
_OUTCOMES: tuple[Outcome, ...] = ("pay", "refund", "unwind")
_DECISION_TYPE = "Decision(bytes32 job,bytes32 receipt,uint8 outcome,bytes32 reason)"


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    reason_text: str
    reviewer: str

    def to_json(self) -> dict[str, Json]:
        return {"outcome": self.outcome, "reasonText": self.reason_text, "reviewer": self.reviewer}


def check_decision(content: bytes | str, receipt_id: str, service: Service | None) -> Decision:
    file = Field(read_json_file(content, "The decision"), "DECISION_MALFORMED", "The decision")
    file.allow_only("job", "receipt", "outcome", "reasonText", "signature")
    about = file["job"].digest(), file["receipt"].digest()
    outcome, text = file["outcome"].one_of(_OUTCOMES), file["reasonText"].text(10_000)
    signature = bytes.fromhex(file["signature"].matching(r"([0-9a-f]{2}){0,4096}", "at most 4,096 bytes in hex"))
    if service is None:
        raise RefusalError("DECISION_MISMATCH", "The receipt has no terms, so it has no reviewer.")
    job = service.job
    if about != (job.id, receipt_id):
        raise RefusalError("DECISION_MISMATCH", f"The decision is about the receipt {about[1]} of the job {about[0]}.")
    reason = hashlib.sha256(text.encode()).hexdigest()
    signer = recover_signer(job.domain.digest(_DECISION_TYPE, *about, _OUTCOMES.index(outcome) + 1, reason), signature)
    if signer is None or signer.address != job.reviewer:
        raise RefusalError("DECISION_SIGNATURE_INVALID", f"The key of the reviewer {job.reviewer} did not sign this.")
    return Decision(outcome, text, job.reviewer)
