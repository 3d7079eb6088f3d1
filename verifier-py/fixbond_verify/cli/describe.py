"""A result in words."""

import json

from ..canonical import canonicalize
from ..errata import Errata
from ..json_text import quote
from ..result import Result, Valid
from ..sandbox import Sandbox
from ..service.check_terms import Service
from ..statement import Task, read_statement

_DEVELOPMENT = "DEVELOPMENT KEYS: this root is for trying fixbond out, and lies unprotected on the signing host."


def describe(result: Result) -> str:
    if result.valid:
        lines = [f"Authentic: {result.verdict} ({result.reason})"]
        lines += [f"  {name:<12} {text}" for name, text in _details(result).items()]
        lines += _describe_errata(result.errata) if result.errata else []
    else:
        lines = [f"Not verified: {result.message} [{result.code}]", f"  hint: {result.hint}"]
    return "\n".join([*lines, _DEVELOPMENT] if result.development else lines)


def _describe_fairness(task: Task) -> str:
    found = task.strength
    if found is None:
        return f"test strength not measured; open warnings: {task.warnings}"
    undecided = f", {found.undecided} undecided" if found.undecided else ""
    return f"wrong fixes caught: {found.caught} of {found.tried}{undecided}; open warnings: {task.warnings}"


def _details(result: Valid) -> dict[str, str]:
    statement = read_statement(canonicalize(result.statement))
    task = statement.task
    standing = "proven" if task.proven else "unproven" if task.admitted else "not admitted"
    groups = zip(statement.groups, ("hidden", "regression", "in-process"), strict=True)
    passed = ", ".join(f"{group.passed} of {group.total} {name}" for group, name in groups)
    details = {
        "receipt": result.id,
        "patch": f"{statement.patch} ({'matches' if result.patch_checked else 'compare with'} --patch)",
        "task": f"{task.digest} ({'matches' if result.task_checked else 'compare with'} --task)",
        "screening": f"{standing}; {'a' if task.approved else 'no'} person approved the tests",
        **({} if task.warnings is None else {"fairness": _describe_fairness(task)}),
        "tests": f"{passed} passed in every run ({statement.runs} in all)" if statement.runs else "none ran",
        "sandbox": _describe_sandbox(statement.sandbox) if statement.runs else "none",
        "issued": f"{result.issued_at} by the {result.key_role} key {result.key_id[:16]}",
        "revocations": f"known up to {result.revocations_known_until}",
    }
    if result.service is not None:
        details |= _service_details(result.service)
    if (decision := result.decision) is not None:
        details["decision"] = f"{decision.outcome}, by the reviewer {decision.reviewer}: {quote(decision.reason_text)}"
    return details


def _describe_errata(errata: Errata) -> list[str]:
    found = f"{len(errata.found) or 'none'} about this receipt or its task, of {errata.checked} authentic in the file"
    lines = [f"Errata: {found}. A file cannot show that none was left out."]
    for one in errata.found:
        rows = {
            "about": f"the whole task {one.task}" if one.receipt is None else f"the receipt {one.receipt}",
            "issued": f"{one.issued_at}; source: {one.source}",
            # As JSON in ASCII, so that nothing in the issuer's words can drive the terminal or pass for a row.
            "happened": json.dumps(one.happened),
            "why": json.dumps(one.why),
            "changed": json.dumps(one.changed),
        }
        lines += [f"Erratum {one.id} ({one.reason})", *(f"  {name:<12} {text}" for name, text in rows.items())]
    return lines


def _describe_sandbox(sandbox: Sandbox) -> str:
    named = {"accelerator": sandbox.accelerator, "runtime": sandbox.runtime}
    parts = [quote(f"{sandbox.name} {sandbox.version}")]
    parts += [f"{name} {quote(value)}" for name, value in named.items() if value is not None]
    return ", ".join([*parts, f"image {sandbox.image}"] if sandbox.image else parts)


def _service_details(service: Service) -> dict[str, str]:
    job, journal = service.job, service.journal
    place = f"at {job.domain.contract} on chain {job.domain.chain_id}" if job.domain.chain_id else "in shadow mode"
    details = {
        "job": f"{job.id} {place}",
        "bounty": f"{job.terms['bounty']} units of {job.terms['token']}, claimed by {job.payee}",
        "isolation": f"the terms demand {job.isolation} or stronger",
        "journal": f"entry {journal.index} in a checkpoint of {journal.size} from {journal.origin}",
        "witnesses": ", ".join(journal.witnesses) or "none",
        "settlement": f"signed by {service.settlement_address}",
    }
    if service.compromised_keys:
        stolen = ", ".join(key[:16] for key in service.compromised_keys)
        details["stolen keys"] = f"{stolen}; the receipt is proven older than the theft"
    return details
