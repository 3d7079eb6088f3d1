"""Step 30: a file of signed errata, and those in it that concern one receipt."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from .envelope import Envelope, open_envelope, read_envelope
from .errors import RefusalError
from .field import Field
from .json_file import read_json_file
from .json_text import Json
from .key_list import KeyList, check_succession
from .key_rules import check_entitled, check_not_ended, find_signer
from .payload import parse_payload
from .service.journal_entry import Allowed
from .service.journal_proof import JournalProof, check_journal_proof, check_older_than_theft, read_journal_proof
from .statement import Statement

MAX_ERRATA_BYTES = 16 * 1_048_576
_MAX_ERRATA = 1000
_PAYLOAD_TYPE = "application/vnd.fixbond.erratum.v1+json"


@dataclass(frozen=True)
class Erratum:
    id: str
    issued_at: str
    source: str
    reason: str
    task: str
    job: str | None
    receipt: str | None
    happened: str
    why: str
    changed: str
    policy: str
    value: dict[str, Json]

    def concerns(self, statement: Statement) -> bool:
        return self.receipt == statement.id or (self.receipt is None and self.task == statement.task.digest)


@dataclass(frozen=True)
class Errata:
    """`found` concern the receipt or its whole task. `checked` counts all in the file."""

    found: tuple[Erratum, ...]
    checked: int

    def to_json(self) -> dict[str, Json]:
        return {"errata": [{"id": one.id, "erratum": one.value} for one in self.found], "errataChecked": self.checked}


@dataclass(frozen=True)
class _Signed:
    envelope: Envelope
    key_list: Envelope
    proof: JournalProof
    id: str | None
    copy: dict[str, Json] | None


def check_errata(
    content: bytes | str, statement: Statement, known: KeyList, check_list: Callable[[Envelope], KeyList]
) -> Errata:
    by_id: dict[str, Erratum] = {}
    for number, signed in enumerate(_read_file(content), 1):
        try:
            erratum = _check(signed, check_list(signed.key_list), known)
        except RefusalError as refusal:
            # The checks that it shares with a receipt speak of one.
            cause = f"{str(refusal).replace('receipt', 'erratum')} ({refusal.code})"
            raise RefusalError(
                "ERRATUM_INVALID", f"Erratum {number} in the file is not authentic. {cause}"
            ) from refusal
        by_id[erratum.id] = erratum
    return Errata(tuple(one for one in by_id.values() if one.concerns(statement)), len(by_id))


def _read_file(content: bytes | str) -> list[_Signed]:
    what = "The file of errata"
    file = Field(read_json_file(content, what, MAX_ERRATA_BYTES), "ERRATA_MALFORMED", what)
    if isinstance(file.value, list):
        return [_read_signed(element) for element in file.elements(_MAX_ERRATA)]
    if "items" not in file.members():
        return [_read_signed(file)]
    file.allow_only("items", "next")
    items = [_read_signed(element) for element in file["items"].elements(_MAX_ERRATA)]
    if file["next"].or_null(Field.string) is not None:
        raise RefusalError("ERRATA_INCOMPLETE", f"{what} is a page of the API's answer, and more pages follow.")
    return items


def _read_signed(signed: Field) -> _Signed:
    signed.allow_only("envelope", "keyList", "journal", "id", "erratum")
    return _Signed(
        envelope=read_envelope(signed["envelope"]),
        key_list=read_envelope(signed["keyList"]),
        proof=read_journal_proof(signed["journal"]),
        id=signed.optional("id", Field.digest),
        copy=signed.optional("erratum", Field.members),
    )


def _check(signed: _Signed, embedded: KeyList, known: KeyList) -> Erratum:
    older, prevailing = sorted((embedded, known), key=lambda keys: keys.serial)
    check_succession(older, prevailing)
    opened = open_envelope(signed.envelope, _PAYLOAD_TYPE, "The erratum")
    key = find_signer(signed.envelope.key_id, opened, prevailing)
    erratum = _read_payload(opened.payload)
    check_entitled(key, embedded, "service", erratum.issued_at)
    allowed = Allowed("erratum", erratum.id, erratum.policy)
    journal = check_journal_proof(signed.proof, allowed, erratum.issued_at, prevailing)
    check_not_ended(journal.key, erratum.issued_at)
    for signer in (key, journal.key):
        if signer.status == "compromised":
            check_older_than_theft(signed.proof, journal.index, signer)
    if signed.id not in (None, erratum.id) or (signed.copy is not None and not _same(signed.copy, erratum.value)):
        raise RefusalError("SIGNATURE_INVALID", "The copy beside its envelope differs from what was signed.")
    return erratum


def _read_payload(payload: bytes) -> Erratum:
    erratum = Field(parse_payload(payload, "The erratum"), "STATEMENT_MALFORMED", "The erratum")
    erratum["nonce"].digest()
    return Erratum(
        id=hashlib.sha256(payload).hexdigest(),
        issued_at=erratum["issuedAt"].time(),
        source=erratum["source"].name(),
        reason=erratum["reason"].matching(r"[A-Z0-9_]{1,64}", "a code in capitals"),
        task=erratum["task"].digest(),
        job=erratum["job"].or_null(Field.digest),
        receipt=erratum["receipt"].or_null(Field.digest),
        happened=erratum["happened"].text(1000),
        why=erratum["why"].text(1000),
        changed=erratum["changed"].text(1000),
        policy=erratum["policy"].digest(),
        value=erratum.members(),
    )


def _same(copy: Json, signed: Json) -> bool:
    if isinstance(copy, dict) and isinstance(signed, dict):
        return copy.keys() == signed.keys() and all(_same(copy[name], signed[name]) for name in copy)
    if isinstance(copy, list) and isinstance(signed, list):
        return len(copy) == len(signed) and all(map(_same, copy, signed))
    # To Python, True is 1.
    return copy == signed and isinstance(copy, bool) == isinstance(signed, bool)
