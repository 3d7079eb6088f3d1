"""The specification's rules from evidence to a reason, row for row."""

from ..verdict_rules import verdict_of
from .evidence import Evidence, Run


def derive_reason(evidence: Evidence, *, has_patch: bool) -> str:
    reason = _reason_by_runs(evidence, has_patch=has_patch)
    needs_facts = has_patch and verdict_of(reason) != "INCONCLUSIVE"
    return "BELIEF_NOT_FACT" if needs_facts and not _rests_on_facts(evidence) else reason


def _rests_on_facts(evidence: Evidence) -> bool:
    if evidence.beliefs is None:
        return True
    excused = {("tests_catch_bug", "hypothesis")} if evidence.screening == "unproven" else set()
    return {tag for _, tag in evidence.beliefs - excused} == {"fact"}


def _reason_by_runs(evidence: Evidence, *, has_patch: bool) -> str:
    runs, control, tests = evidence.runs, evidence.control, evidence.tests
    endings = {run.ending for run in runs}
    always_passed = passed_in_every_run(evidence)
    ever_passed = {test for run in runs for test in run.passed}
    failing = tests - ever_passed - {test for run in runs for test in run.declined}
    rows = (
        (evidence.screening == "base_unstable", "BASE_UNSTABLE"),
        (evidence.screening == "not_admitted" or not evidence.hidden, "TASK_NOT_ADMITTED"),
        (not has_patch, "NO_ACCEPTABLE_PATCH"),
        (not runs or len(runs) < evidence.required_runs, "SANDBOX_FAULT"),
        ("sandbox_fault" in endings or (control and control.ending == "sandbox_fault"), "SANDBOX_FAULT"),
        (control and not _control_passed(control, evidence), "CONTROL_FAILED"),
        ("completed" in endings and len(endings) > 1, "CANDIDATE_UNSTABLE"),
        ((tests & ever_passed) - always_passed, "CANDIDATE_UNSTABLE"),
        (failing and control is None, "CONTROL_FAILED"),
        (failing and endings == {"time_limit"}, "TIME_LIMIT"),
        (failing and endings == {"memory_limit"}, "MEMORY_LIMIT"),
        (failing and "completed" not in endings, "CRASHED"),
        (failing.intersection(evidence.hidden), "BUG_NOT_FIXED"),
        (failing, "REGRESSION"),
        (tests - always_passed or any(tests & run.doubted for run in runs), "COMPARISON_UNTRUSTED"),
        ("completed" not in endings, "CANDIDATE_UNSTABLE"),
        (evidence.screening == "unproven", "TASK_UNPROVEN"),
    )
    return next((reason for applies, reason in rows if applies), "ALL_TESTS_PASSED")


def passed_in_every_run(evidence: Evidence) -> frozenset[str]:
    """With no runs, nothing has passed."""
    return evidence.tests.intersection(*(run.passed for run in evidence.runs)) if evidence.runs else frozenset()


def _control_passed(control: Run, evidence: Evidence) -> bool:
    needed = evidence.tests if evidence.screening == "proven" else evidence.regression + evidence.in_process
    timed_out = any(run.ending == "time_limit" for run in evidence.runs)
    busy = timed_out and 2 * control.milliseconds > evidence.limit_milliseconds
    return control.ending == "completed" and control.passed.issuperset(needed) and not busy
