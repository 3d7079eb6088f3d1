"""The job that a statement's terms define."""

from collections.abc import Callable
from dataclasses import dataclass

from ..errors import RefusalError
from ..field import Field
from ..json_text import Json, quote
from ..sandbox import ISOLATIONS
from ..statement import Statement
from .eip712 import Domain

# The Terms struct, in order: each member's Solidity type, and how it is read from JSON.
_TERMS: dict[str, tuple[str, Callable[[Field], int | str]]] = {
    "salt": ("bytes32", Field.digest),
    "task": ("bytes32", Field.digest),
    "client": ("address", Field.address),
    "reviewer": ("address", Field.address),
    "invited": ("bytes32", Field.digest),
    "token": ("address", Field.address),
    "bounty": ("uint256", Field.amount),
    "deposit": ("uint256", Field.amount),
    "bond": ("uint256", Field.amount),
    "fundBy": ("uint64", Field.count),
    "claimWindow": ("uint32", Field.window),
    "submitWindow": ("uint32", Field.window),
    "verdictWindow": ("uint32", Field.window),
    "disputeWindow": ("uint32", Field.window),
    "reviewWindow": ("uint32", Field.window),
    "isolation": ("uint8", lambda name: ISOLATIONS.index(name.one_of(ISOLATIONS))),
}
_TERMS_TYPE = "Terms(" + ",".join(f"{kind} {name}" for name, (kind, _) in _TERMS.items()) + ")"


@dataclass(frozen=True)
class Job:
    id: str
    domain: Domain
    terms: dict[str, Json]
    reviewer: str
    isolation: str
    payee: str
    worker: str | None
    policy: str


def read_job(statement: Statement) -> Job:
    predicate = Field(statement.value, "TERMS_MALFORMED", "The statement")["predicate"]
    terms = predicate["terms"]
    terms.allow_only("chainId", "contract", *_TERMS)
    domain = Domain(terms["chainId"].count(), terms["contract"].address())
    job = Job(
        id=domain.digest(_TERMS_TYPE, *(read(terms[name]) for name, (_, read) in _TERMS.items())).hex(),
        domain=domain,
        terms=terms.members(),
        reviewer=terms["reviewer"].address(),
        isolation=terms["isolation"].string(),
        payee=predicate["payee"].address(),
        worker=predicate["worker"].or_null(Field.label),
        policy=predicate["policy"].digest(),
    )
    if job.terms["task"] != statement.task.digest:
        message = f"The job is for the task {job.terms['task']}, but {statement.task.digest} was judged."
        raise RefusalError("TERMS_CONTRADICT_TASK", message)
    if statement.runs and not statement.sandbox.meets(job.isolation):
        message = f"The job needs {job.isolation} or stronger, but the patch ran in {quote(statement.sandbox.name)}."
        raise RefusalError("ISOLATION_TOO_WEAK", message)
    return job
