"""Step 21: a receipt that moves money needs the journal's key and the settlement key behind it too."""

from dataclasses import dataclass

from ..field import Field
from ..json_text import Json
from ..key_list import KeyList, ListedKey
from ..key_rules import check_not_ended
from ..receipt_file import ReceiptFile
from ..statement import Statement
from .job import Job, read_job
from .journal_entry import Allowed
from .journal_proof import Journal, check_journal_proof, check_older_than_theft, read_journal_proof
from .settlement import check_settlement, read_settlement


@dataclass(frozen=True)
class Service:
    job: Job
    journal: Journal
    settlement_key_id: str
    settlement_address: str
    compromised_keys: tuple[str, ...]

    def to_json(self) -> dict[str, Json]:
        return {
            "job": self.job.id,
            "terms": self.job.terms,
            "payee": self.job.payee,
            "worker": self.job.worker,
            "policy": self.job.policy,
            "journal": {
                "origin": self.journal.origin,
                "index": self.journal.index,
                "size": self.journal.size,
                "key": self.journal.key.public.id,
                "witnesses": [*self.journal.witnesses],
            },
            "settlement": {"key": self.settlement_key_id, "address": self.settlement_address},
            "compromisedKeys": [*self.compromised_keys],
        }


def check_terms(statement: Statement, file: ReceiptFile, key: ListedKey, keys: KeyList) -> Service:
    attachments = Field(file.attachments, "TERMS_UNPROVEN", "The receipt with terms")
    proof, settlement = read_journal_proof(attachments["journal"]), read_settlement(attachments["settlement"])
    job = read_job(statement)
    journal = check_journal_proof(proof, Allowed("receipt", statement.id, job.policy), statement.issued_at, keys)
    settlement_key, address = check_settlement(settlement, statement, job, keys)
    check_not_ended(journal.key, statement.issued_at)
    check_not_ended(settlement_key, statement.issued_at)
    stolen = [each for each in (key, journal.key, settlement_key) if each.status == "compromised"]
    for each in stolen:
        check_older_than_theft(proof, journal.index, each)
    return Service(job, journal, settlement_key.public.id, address, tuple(each.public.id for each in stolen))
