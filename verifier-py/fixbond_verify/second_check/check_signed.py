"""Checks a receipt of the service's at the two stages before its release."""

from ..envelope import open_envelope
from ..errors import RefusalError
from ..key_list import check_key_list
from ..key_rules import check_authority, find_signer
from ..public_key import parse_root
from ..receipt_file import read_receipt_file
from ..service.job import read_job
from ..statement import STATEMENT_TYPE, Verdict, read_statement
from ..verdict_rules import check_verdict
from ..verifier import verify_receipt
from .answer import Answer


def check_signature(receipt: bytes, root: str, stored_id: str) -> Answer:
    """Every check that needs neither the proof nor the settlement. It does not show that a receipt is valid."""
    try:
        root_key, file = parse_root(root), read_receipt_file(receipt)
        keys = check_key_list(file.key_list, root_key, "The receipt's key list")
        opened = open_envelope(file.envelope, STATEMENT_TYPE, "The receipt")
        key = find_signer(file.envelope.key_id, opened, keys)
        if key.status == "compromised":
            raise RefusalError("KEY_COMPROMISED", "A key that was revoked as compromised signed the statement.")
        statement = read_statement(opened.payload)
        check_authority(statement, key, keys)
        read_job(statement)
        check_verdict(statement)
    except RefusalError as refusal:
        return Answer("disagree", f"{refusal} [{refusal.code}]")
    return _if_stored(statement.id, stored_id, statement.verdict, "A listed service key signed the stored statement.")


def check_receipt(receipt: bytes, root: str, stored_id: str) -> Answer:
    result = verify_receipt(receipt, root)
    if not result.valid:
        return Answer("disagree", f"{result.message} [{result.code}]")
    if result.service is None:
        return Answer("disagree", "The receipt has no terms.", result.verdict)
    return _if_stored(result.id, stored_id, result.verdict, "The receipt is valid, with its proof and settlement.")


def _if_stored(signed_id: str, stored_id: str, verdict: Verdict, reason: str) -> Answer:
    if signed_id != stored_id:
        return Answer("disagree", f"The signed statement is {signed_id}, not the stored {stored_id}.", verdict)
    return Answer("agree", reason, verdict)
