"""Which key signed a receipt, and whether it was entitled to at the time."""

from .envelope import Opened
from .errors import RefusalError
from .key_list import KeyList, ListedKey
from .statement import Statement


def find_signer(key_id: str, opened: Opened, prevailing: KeyList) -> ListedKey:
    """Steps 9 to 13."""
    key, name = prevailing.keys.get(key_id), f"The key {key_id[:16]}"
    if key is None:
        raise RefusalError("KEY_UNKNOWN", f"{name} is not in the root's list.")
    if not key.public.supported:
        raise RefusalError("ALGORITHM_UNSUPPORTED", f"{name} uses the unknown algorithm {key.public.algorithm}.")
    if not key.public.sound:
        raise RefusalError("KEY_INVALID", f"{name} is not a point of prime order on the curve.")
    if not key.public.signed(opened.message, opened.signature):
        raise RefusalError("SIGNATURE_INVALID", f"{name} did not sign this statement: it was altered or forged.")
    if key.status == "compromised" and (key.role != "service" or key.last_good is None):
        raise RefusalError("KEY_COMPROMISED", f"{name} was revoked as compromised.")
    return key


def check_authority(statement: Statement, key: ListedKey, embedded: KeyList) -> None:
    check_entitled(key, embedded, "service" if statement.has_terms else "local", statement.issued_at)


def check_entitled(key: ListedKey, embedded: KeyList, role: str, issued_at: str) -> None:
    """Steps 17 to 20. Everything is judged at the receipt's own time, so a receipt never expires."""
    if key.role != role:
        raise RefusalError("KEY_ROLE_WRONG", f"This receipt needs a {role} key, but a {key.role} key signed it.")
    issued = f"The receipt was issued at {issued_at}"
    if issued_at > embedded.expires_at:
        raise RefusalError("KEY_LIST_EXPIRED", f"{issued}, but its key list expired at {embedded.expires_at}.")
    if issued_at < key.not_before:
        raise RefusalError("KEY_NOT_YET_VALID", f"{issued}, but its key became valid at {key.not_before}.")
    check_not_ended(key, issued_at)


def check_not_ended(key: ListedKey, issued_at: str) -> None:
    if not key.ended_before(issued_at):
        return
    issued = f"The receipt was issued at {issued_at}, but its {key.role} key"
    if key.status == "retired":
        raise RefusalError("KEY_RETIRED", f"{issued} was retired at {key.not_after}.")
    raise RefusalError("KEY_EXPIRED", f"{issued} expired at {key.not_after}.")
