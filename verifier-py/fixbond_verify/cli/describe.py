"""A result in words."""

from ..canonical import canonicalize
from ..result import Result, Valid
from ..statement import read_statement

_DEVELOPMENT = "DEVELOPMENT KEYS: this root is for trying fixbond out, and lies unprotected on the signing host."


def describe(result: Result) -> str:
    if result.valid:
        lines = [f"Authentic: {result.verdict} ({result.reason})"]
        lines += [f"  {name:<12} {text}" for name, text in _details(result).items()]
    else:
        lines = [f"Not verified: {result.message} [{result.code}]", f"  hint: {result.hint}"]
    return "\n".join([*lines, _DEVELOPMENT] if result.development else lines)


def _details(result: Valid) -> dict[str, str]:
    statement = read_statement(canonicalize(result.statement))
    task = statement.task
    standing = "proven" if task.proven else "unproven" if task.admitted else "not admitted"
    groups = zip(statement.groups, ("hidden", "regression", "in-process"), strict=True)
    passed = ", ".join(f"{group.passed} of {group.total} {name}" for group, name in groups)
    return {
        "receipt": result.id,
        "patch": f"{statement.patch} ({'matches' if result.patch_checked else 'compare with'} --patch)",
        "task": f"{task.digest} ({'matches' if result.task_checked else 'compare with'} --task)",
        "screening": f"{standing}; {'a' if task.approved else 'no'} person approved the tests",
        "tests": f"{passed} passed in every run ({statement.runs} in all)" if statement.runs else "none ran",
        "issued": f"{result.issued_at} by the {result.key_role} key {result.key_id[:16]}",
        "revocations": f"known up to {result.revocations_known_until}",
    }
