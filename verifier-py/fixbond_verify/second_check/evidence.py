"""The evidence behind a verdict. No message from here names a test: the tests are secret, and messages are logged."""

import hashlib
from dataclasses import dataclass

from ..canonical import canonicalize
from ..field import Field

_SCREENINGS = ("proven", "unproven", "base_unstable", "not_admitted")
_ENDINGS = ("completed", "crashed", "time_limit", "memory_limit", "sandbox_fault")
_TAGS = ("fact", "hypothesis", "noise")


@dataclass(frozen=True)
class Run:
    ending: str
    milliseconds: float
    passed: frozenset[str]
    declined: frozenset[str]
    doubted: frozenset[str]
    delegated: int


@dataclass(frozen=True)
class Evidence:
    digest: str
    screening: str
    required_runs: int
    limit_milliseconds: float
    hidden: tuple[str, ...]
    regression: tuple[str, ...]
    in_process: tuple[str, ...]
    runs: tuple[Run, ...]
    control: Run | None
    # Each claim with its tag.
    beliefs: frozenset[tuple[str, str]] | None

    @property
    def tests(self) -> frozenset[str]:
        return frozenset(self.hidden + self.regression + self.in_process)


def read_evidence(evidence: Field) -> Evidence:
    if evidence["format"].count() != 1:
        evidence["format"].refuse("is not 1")
    tests = evidence["tests"]
    return Evidence(
        digest=hashlib.sha256(canonicalize(evidence.value)).hexdigest(),
        screening=evidence["screening"].one_of(_SCREENINGS),
        required_runs=evidence["requiredRuns"].count(),
        limit_milliseconds=_read_duration(evidence["limitMilliseconds"]),
        hidden=_read_ids(tests["hidden"]),
        regression=_read_ids(tests["regression"]),
        in_process=_read_ids(tests["inProcess"]),
        runs=tuple(map(_read_run, evidence["runs"].elements())),
        control=evidence["control"].or_null(_read_run),
        beliefs=_read_beliefs(evidence["beliefs"]) if "beliefs" in evidence.members() else None,
    )


def _read_beliefs(beliefs: Field) -> frozenset[tuple[str, str]]:
    return frozenset((belief["claim"].string(), belief["tag"].one_of(_TAGS)) for belief in beliefs.elements())


def _read_run(run: Field) -> Run:
    entries = run["tests"].elements()
    # The last entry of an id gives its result, but every entry's delegated comparisons add up.
    tests = {entry["id"].string(): entry for entry in entries}
    outcomes = {name: test["outcome"].one_of(("passed", "failed", "skipped")) for name, test in tests.items()}
    return Run(
        ending=run["ending"].one_of(_ENDINGS),
        milliseconds=_read_duration(run["milliseconds"]),
        passed=frozenset(name for name, outcome in outcomes.items() if outcome == "passed"),
        declined=frozenset(name for name, test in tests.items() if test["declined"].boolean()),
        doubted=frozenset(name for name, test in tests.items() if test["doubted"].boolean()),
        delegated=sum(entry["delegated"].count() for entry in entries),
    )


def _read_ids(ids: Field) -> tuple[str, ...]:
    return tuple(element.string() for element in ids.elements())


def _read_duration(duration: Field) -> float:
    return duration.value if isinstance(duration.value, float) and duration.value >= 0 else duration.count()
