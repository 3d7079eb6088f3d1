"""What the host asks for; the twin of plan.ts. Only the type checker imports this."""

from typing import TypedDict


class Disk(TypedDict):
    path: str
    megabytes: int
    files: int
    folders: list[str]


class ProgramPlan(TypedDict):
    role: str
    options: list[str]
    command: list[str]
    seccomp: str
    input: int
    events: int | None
    cgroups: list[int]
    rlimits: dict[str, int]
    watchedMemory: int | None
    chargedDisks: list[str]


class Plan(TypedDict):
    bwrap: str
    runAs: int | None
    files: dict[str, str]
    disks: list[Disk]
    outputBytes: int
    programs: list[ProgramPlan]
