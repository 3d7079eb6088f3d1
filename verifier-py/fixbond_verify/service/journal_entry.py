"""The journal's entry in which the gate allowed a receipt or an erratum to be signed."""

from dataclasses import dataclass
from typing import Literal

from ..errors import RefusalError
from ..field import Field
from ..payload import parse_payload

_WHAT = "The journal's entry"
_MAX_BYTES = 65_536


@dataclass(frozen=True)
class Allowed:
    """What the entry must allow."""

    kind: Literal["receipt", "erratum"]
    id: str
    policy: str


def check_entry(leaf: bytes, allowed: Allowed) -> int:
    """Gives the entry's index."""
    entry = _parse(leaf)
    entry["previous"].digest()
    entry["timestamp"].time()
    for name in ("event_type", "actor_id"):
        entry[name].string()
    for name in ("target_resource", "decision_reason", "agent_id", "session_id"):
        entry[name].or_null(Field.string)
    for member, required in (
        (entry["action_type"], f"{allowed.kind}.sign"),
        (entry["decision"], "allow"),
        (entry["parameters"][allowed.kind], allowed.id),
        (entry["policy_version"], allowed.policy),
    ):
        if member.value != required:
            message = f"{_WHAT} does not allow this receipt: {member.path} is not {required}."
            raise RefusalError("JOURNAL_ENTRY_WRONG", message)
    return entry["index"].count()


def _parse(leaf: bytes) -> Field:
    if len(leaf) > _MAX_BYTES:
        raise RefusalError("JOURNAL_ENTRY_WRONG", f"{_WHAT} has more than {_MAX_BYTES:,} bytes.")
    try:
        return Field(parse_payload(leaf, _WHAT), "JOURNAL_ENTRY_WRONG", _WHAT)
    except RefusalError as error:
        raise RefusalError("JOURNAL_ENTRY_WRONG", str(error)) from error
