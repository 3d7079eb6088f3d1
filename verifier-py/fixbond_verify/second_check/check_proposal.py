"""Compares a statement that is about to be signed with what its evidence gives."""

from functools import reduce
from operator import getitem

from ..errors import RefusalError
from ..field import Field
from ..json_text import Json
from ..salted_digest import salted_digest
from ..service.job import read_job
from ..statement import read_statement
from ..verdict_rules import check_verdict, verdict_of
from .answer import Answer
from .derive_reason import derive_reason, passed_in_every_run
from .evidence import Evidence


def check_proposal(payload: bytes, evidence: Evidence, salt: bytes, *, has_patch: bool) -> Answer:
    if not has_patch and (evidence.runs or evidence.control or evidence.required_runs):
        return Answer("disagree", "No acceptable patch came, but the evidence has runs or asks for some.")
    reason = derive_reason(evidence, has_patch=has_patch)
    verdict = verdict_of(reason)
    try:
        statement = read_statement(payload)
        predicate = Field(statement.value, "STATEMENT_MALFORMED", "The statement")["predicate"]
        for path, derived in {"verdict": verdict, "reason": reason, **_facts(evidence, salt)}.items():
            stated = reduce(getitem, path.split("."), predicate).value
            if stated != derived:
                message = f"The statement's {path} is {stated}, but the evidence gives {derived}."
                return Answer("disagree", message, verdict)
        if statement.has_terms:
            read_job(statement)
        check_verdict(statement)
    except RefusalError as refusal:
        return Answer("disagree", f"{refusal} [{refusal.code}]", verdict)
    return Answer("agree", f"The evidence gives {verdict} ({reason}), with the stated counts and digest.", verdict)


def _facts(evidence: Evidence, salt: bytes) -> dict[str, Json]:
    """The other members of the predicate that follow from the evidence."""
    facts: dict[str, Json] = {
        "task.admitted": evidence.screening in ("proven", "unproven"),
        "task.proven": evidence.screening == "proven",
        "counts.runs": len(evidence.runs),
        "counts.delegatedComparisons": max((run.delegated for run in evidence.runs), default=0),
    }
    passed = passed_in_every_run(evidence)
    groups = {"hidden": evidence.hidden, "regression": evidence.regression, "inProcess": evidence.in_process}
    for name, tests in groups.items():
        facts[f"counts.{name}.total"] = len(tests)
        facts[f"counts.{name}.passed"] = sum(test in passed for test in tests)
    return {**facts, "evidence": salted_digest(salt, "evidence", evidence.digest)}
