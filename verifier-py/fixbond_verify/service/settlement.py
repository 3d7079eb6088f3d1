"""The verdict in the form that the escrow contract checks. It must say just what the statement says."""

from dataclasses import dataclass

from ..errors import RefusalError
from ..field import Field
from ..key_list import KeyList, ListedKey
from ..public_key import PublicKey
from ..statement import VERDICTS, Statement
from .evm_signature import recover_signer
from .job import Job

_VERDICT_TYPE = "Verdict(bytes32 job,bytes32 patch,address payee,uint8 verdict,bytes32 receipt)"


@dataclass(frozen=True)
class Settlement:
    claims: dict[str, str]
    signature: bytes


def read_settlement(settlement: Field) -> Settlement:
    claims = {name: settlement[name].digest() for name in ("job", "patch", "receipt")}
    claims |= {"payee": settlement["payee"].address(), "verdict": settlement["verdict"].one_of(VERDICTS)}
    settlement.allow_only(*claims, "signature")
    return Settlement(claims, bytes.fromhex(settlement["signature"].matching(r"[0-9a-f]{130}", "65 bytes in hex")))


def check_settlement(settlement: Settlement, statement: Statement, job: Job, keys: KeyList) -> tuple[ListedKey, str]:
    """Gives the key that signed it, and that key's address."""
    for name, required in (
        ("job", job.id),
        ("patch", statement.patch),
        ("payee", job.payee),
        ("verdict", statement.verdict),
        ("receipt", statement.id),
    ):
        if settlement.claims[name] != required:
            message = f"The settlement's {name} is {settlement.claims[name]}, but the statement gives {required}."
            raise RefusalError("SETTLEMENT_CONTRADICTS_RECEIPT", message)
    verdict = VERDICTS.index(statement.verdict) + 1
    digest = job.domain.digest(_VERDICT_TYPE, job.id, statement.patch, job.payee, verdict, statement.id)
    signer = recover_signer(digest, settlement.signature)
    key = keys.keys.get(PublicKey("secp256k1", signer.compressed).id) if signer else None
    if signer is None or key is None or key.role != "settlement":
        raise RefusalError("SETTLEMENT_SIGNATURE_INVALID", "No listed settlement key signed the settlement.")
    return key, signer.address
