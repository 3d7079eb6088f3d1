"""Steps 23 to 25: a receipt's verdict, reason and counts must tell one story."""

from .errors import RefusalError
from .statement import Statement, Verdict

# Each reason's verdict, and the facts that the receipt must show for it.
_REASONS: dict[str, tuple[Verdict, tuple[str, ...]]] = {
    "ALL_TESTS_PASSED": ("PASS", ("decisive runs", "every test passed", "a proven task")),
    "BUG_NOT_FIXED": ("FAIL", ("decisive runs", "a failed hidden test")),
    "REGRESSION": ("FAIL", ("decisive runs", "a failed regression test")),
    "CRASHED": ("FAIL", ("decisive runs", "a failed test")),
    "TIME_LIMIT": ("FAIL", ("decisive runs", "a failed test")),
    "MEMORY_LIMIT": ("FAIL", ("decisive runs", "a failed test")),
    "NO_ACCEPTABLE_PATCH": ("FAIL", ("terms", "a task that can be judged", "no run and no tree")),
    "TASK_NOT_ADMITTED": ("INCONCLUSIVE", ("a task that cannot be judged",)),
    "BASE_UNSTABLE": ("INCONCLUSIVE", ("a task that was not admitted",)),
    "SANDBOX_FAULT": ("INCONCLUSIVE", ("a task that can be judged",)),
    "CONTROL_FAILED": ("INCONCLUSIVE", ("runs of a task that can be judged",)),
    "CANDIDATE_UNSTABLE": ("INCONCLUSIVE", ("runs of a task that can be judged",)),
    "COMPARISON_UNTRUSTED": ("INCONCLUSIVE", ("runs of a task that can be judged",)),
    "TASK_UNPROVEN": ("INCONCLUSIVE", ("runs of a task that can be judged", "every test passed", "an unproven task")),
    "BELIEF_NOT_FACT": ("INCONCLUSIVE", ("runs of a task that can be judged",)),
    "SECOND_CHECK_DISAGREED": ("INCONCLUSIVE", ("terms",)),
    "SECOND_CHECK_UNSURE": ("INCONCLUSIVE", ("terms",)),
}


def verdict_of(reason: str) -> Verdict:
    return _REASONS[reason][0]


def check_verdict(statement: Statement) -> None:
    reason = statement.reason
    if reason not in _REASONS:
        raise RefusalError("REASON_UNKNOWN", f"The reason {reason} is not known to this verifier.")
    verdict, needs = _REASONS[reason]
    if statement.verdict != verdict:
        message = f"The verdict is {statement.verdict}, but the reason {reason} gives {verdict}."
        raise RefusalError("VERDICT_CONTRADICTS_REASON", message)
    _check_possible(statement)
    facts = _facts(statement)
    for need in needs:
        if not facts[need]:
            raise RefusalError("VERDICT_CONTRADICTS_FACTS", f"The receipt does not show what {reason} needs: {need}.")


def _check_possible(statement: Statement) -> None:
    impossible = {
        "more tests passed than there are": any(group.passed > group.total for group in statement.groups),
        "tests passed without a run": statement.runs == 0 and any(group.passed for group in statement.groups),
        "its task is proven but not admitted": statement.task.proven and not statement.task.admitted,
        "fewer files were set aside than it names": len(statement.set_aside_paths) > statement.set_aside_total,
    }
    for claim, made in impossible.items():
        if made:
            raise RefusalError("VERDICT_CONTRADICTS_FACTS", f"The receipt says that {claim}.")


def _facts(statement: Statement) -> dict[str, bool]:
    judgeable = statement.task.admitted and statement.hidden.total > 0
    ran = judgeable and statement.runs > 0
    some_short = any(group.short for group in statement.groups)
    return {
        "terms": statement.has_terms,
        "no run and no tree": statement.runs == 0 and statement.tree == "0" * 64,
        "a task that can be judged": judgeable,
        "a task that cannot be judged": not judgeable,
        "a task that was not admitted": not statement.task.admitted,
        "a proven task": statement.task.proven,
        "an unproven task": not statement.task.proven,
        "runs of a task that can be judged": ran,
        "decisive runs": ran and statement.environment is not None,
        "every test passed": not some_short,
        "a failed test": some_short,
        "a failed hidden test": statement.hidden.short,
        "a failed regression test": statement.regression.short or statement.in_process.short,
    }
