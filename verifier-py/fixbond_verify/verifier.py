"""The specification's checks, in its order. Nothing here reads a clock, a file or the network."""

import hashlib
from functools import cached_property, lru_cache, partial

from .envelope import Envelope, open_envelope, read_envelope
from .errata import check_errata
from .errors import RefusalError
from .exported_task import ExportedTask
from .field import Field
from .json_file import read_json_file
from .key_list import KeyList, check_key_list, check_succession
from .key_rules import check_authority, find_signer
from .public_key import PublicKey, parse_root
from .receipt_file import ReceiptFile, read_receipt_file
from .result import Invalid, Result, Valid
from .service.check_terms import check_terms
from .service.decision import check_decision
from .statement import STATEMENT_TYPE, Statement, Verdict, read_statement
from .task_match import check_task
from .verdict_rules import check_verdict

_LISTS_REMEMBERED = 32


class Verifier:
    """Verifies many receipts under one root, checking each key list once. `keys` is a newer list's file."""

    def __init__(self, root: str, *, keys: bytes | str | None = None) -> None:
        self._root_text = root
        self._keys = keys
        # Keyed by the whole envelope, so a list that differs in any way is checked afresh.
        self._embedded_list = lru_cache(_LISTS_REMEMBERED)(self._check_embedded_list)

    def verify(
        self,
        receipt: bytes | str,
        *,
        patch: bytes | None = None,
        task: ExportedTask | None = None,
        expect: Verdict | None = None,
        decision: bytes | str | None = None,
        errata: bytes | str | None = None,
    ) -> Result:
        """Gives a result for any receipt, instead of raising."""
        development = None
        try:
            root = self._root
            file = read_receipt_file(receipt)
            embedded = self._embedded_list(file.key_list, root)
            development = embedded.development
            prevailing = self._given_list or embedded
            check_succession(embedded, prevailing)
            development = embedded.development or prevailing.development
            opened = open_envelope(file.envelope, STATEMENT_TYPE, "The receipt")
            key = find_signer(file.envelope.key_id, opened, prevailing)
            statement = read_statement(opened.payload)
            check_authority(statement, key, embedded)
            service = check_terms(statement, file, key, prevailing) if statement.has_terms else None
            _check_attachments(statement, file)
            check_verdict(statement)
            _check_options(statement, patch, task, expect)
            decided = None if decision is None else check_decision(decision, statement.id, service)
            check_list = partial(self._embedded_list, root=root)
            corrections = None if errata is None else check_errata(errata, statement, prevailing, check_list)
        except RefusalError as refusal:
            return Invalid(development, refusal.code, str(refusal), refusal.hint)
        return Valid(
            development=development,
            id=statement.id,
            verdict=statement.verdict,
            reason=statement.reason,
            issued_at=statement.issued_at,
            key_id=key.public.id,
            key_role=key.role,
            key_algorithm=key.public.algorithm,
            revocations_known_until=prevailing.issued_at,
            patch_checked=patch is not None,
            task_checked=task is not None,
            statement=statement.value,
            service=service,
            decision=decided,
            errata=corrections,
        )

    @cached_property
    def _root(self) -> PublicKey:
        return parse_root(self._root_text)

    @cached_property
    def _given_list(self) -> KeyList | None:
        if self._keys is None:
            return None
        what = "The given key list"
        envelope = read_envelope(Field(read_json_file(self._keys, what), "KEY_LIST_MALFORMED", what))
        return check_key_list(envelope, self._root, what)

    @staticmethod
    def _check_embedded_list(envelope: Envelope, root: PublicKey) -> KeyList:
        return check_key_list(envelope, root, "The receipt's key list")


def verify_receipt(
    receipt: bytes | str,
    root: str,
    *,
    keys: bytes | str | None = None,
    patch: bytes | None = None,
    task: ExportedTask | None = None,
    expect: Verdict | None = None,
    decision: bytes | str | None = None,
    errata: bytes | str | None = None,
) -> Result:
    """Verifies one receipt, given as its file's content. For many, a Verifier is faster."""
    verifier = Verifier(root, keys=keys)
    return verifier.verify(receipt, patch=patch, task=task, expect=expect, decision=decision, errata=errata)


def _check_attachments(statement: Statement, file: ReceiptFile) -> None:
    if file.attachments and not statement.has_terms:
        raise RefusalError("ATTACHMENT_UNEXPECTED", f"The receipt has no terms, but has a {min(file.attachments)}.")


def _check_options(
    statement: Statement, patch: bytes | None, task: ExportedTask | None, expect: Verdict | None
) -> None:
    if patch is not None and (digest := hashlib.sha256(patch).hexdigest()) != statement.patch:
        raise RefusalError("PATCH_MISMATCH", f"The receipt is about the patch {statement.patch}, not {digest}.")
    if task is not None:
        check_task(statement, task)
    if expect is not None and statement.verdict != expect:
        message = f"The verdict is {statement.verdict} ({statement.reason}), not {expect}."
        raise RefusalError("VERDICT_UNEXPECTED", message)
