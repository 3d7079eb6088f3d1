"""The signed statement, parsed once into the facts that the checks use."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from .errors import RefusalError
from .field import Field
from .json_text import Json
from .payload import parse_payload
from .sandbox import Sandbox, read_sandbox

Verdict = Literal["PASS", "FAIL", "INCONCLUSIVE"]
VERDICTS: tuple[Verdict, ...] = ("PASS", "FAIL", "INCONCLUSIVE")
STATEMENT_TYPE = "application/vnd.in-toto+json"
_KIND = {"_type": "https://in-toto.io/Statement/v1", "predicateType": "urn:fixbond:receipt:v1"}


@dataclass(frozen=True)
class Group:
    total: int
    passed: int

    @property
    def short(self) -> bool:
        return self.passed < self.total


@dataclass(frozen=True)
class Strength:
    tried: int
    caught: int
    undecided: int


@dataclass(frozen=True)
class Task:
    digest: str
    bug_report: str
    base_tree: str
    hidden_tests: str
    admitted: bool
    proven: bool
    approved: bool
    strength: Strength | None
    warnings: int | None


@dataclass(frozen=True)
class Statement:
    id: str
    value: dict[str, Json]
    patch: str
    issued_at: str
    verdict: Verdict
    reason: str
    task: Task
    tree: str
    environment: str | None
    runs: int
    hidden: Group
    regression: Group
    in_process: Group
    set_aside_total: int
    set_aside_paths: tuple[str, ...]
    sandbox: Sandbox
    has_terms: bool

    @property
    def groups(self) -> tuple[Group, Group, Group]:
        return self.hidden, self.regression, self.in_process


def read_statement(payload: bytes) -> Statement:
    value = parse_payload(payload, "The statement")
    if not isinstance(value, dict) or any(value.get(name) != kind for name, kind in _KIND.items()):
        message = f"The signed content is not an in-toto statement of the type {_KIND['predicateType']}."
        raise RefusalError("STATEMENT_UNSUPPORTED", message)
    document = Field(value, "STATEMENT_MALFORMED", "The statement")
    subject, predicate = document["subject"].sole_element(), document["predicate"]
    subject["name"].one_of(("patch",))
    _check_descriptive_members(predicate)
    counts, set_aside = predicate["counts"], predicate["candidate"]["setAside"]
    terms, policy = predicate["terms"].or_null(Field.members), predicate["policy"].or_null(Field.digest)
    return Statement(
        id=hashlib.sha256(payload).hexdigest(),
        value=value,
        patch=subject["digest"]["sha256"].digest(),
        issued_at=predicate["issuedAt"].time(),
        verdict=predicate["verdict"].one_of(VERDICTS),
        reason=predicate["reason"].matching(r"[A-Z0-9_]{1,64}", "a reason code"),
        task=_read_task(predicate["task"]),
        tree=predicate["candidate"]["tree"].digest(),
        environment=predicate["environment"].or_null(Field.digest),
        runs=counts["runs"].count(),
        hidden=_read_group(counts["hidden"]),
        regression=_read_group(counts["regression"]),
        in_process=_read_group(counts["inProcess"]),
        set_aside_total=set_aside["total"].count(),
        set_aside_paths=_read_labels(set_aside["paths"]),
        sandbox=read_sandbox(predicate["sandbox"]),
        has_terms=terms is not None or policy is not None,
    )


def _check_descriptive_members(predicate: Field) -> None:
    """No rule depends on these, but a caller who reads the statement may rely on their types."""
    _read_labels(predicate["candidate"]["repairs"])
    predicate["evidence"].digest()
    predicate["counts"]["delegatedComparisons"].count()
    predicate["fixbondVersion"].label()


def _read_task(task: Field) -> Task:
    return Task(
        digest=task["digest"].digest(),
        bug_report=task["bugReport"].digest(),
        base_tree=task["baseTree"].digest(),
        hidden_tests=task["hiddenTests"].digest(),
        admitted=task["admitted"].boolean(),
        proven=task["proven"].boolean(),
        approved=task["approved"].boolean(),
        strength=task.optional("strength", lambda field: field.or_null(_read_strength)),
        warnings=task.optional("warnings", Field.count),
    )


def _read_strength(strength: Field) -> Strength:
    return Strength(*(strength[name].count() for name in ("tried", "caught", "undecided")))


def _read_group(group: Field) -> Group:
    return Group(total=group["total"].count(), passed=group["passed"].count())


def _read_labels(labels: Field) -> tuple[str, ...]:
    return tuple(label.label() for label in labels.elements(50))
