"""What the host asks of a nursery; the twin of forking/nursery-plan.ts. Only the type checker imports this."""

from typing import TypedDict


class NurseryPlan(TypedDict):
    runAs: int | None
    files: dict[str, str]
    #: The folder of what only the nursery may reach: its door and the host's cgroups.
    private: str
    door: str
    #: The environment that zygotes see as /env.
    preloadable: str
    #: The module that each role's zygote imports.
    preloads: dict[str, str]
    variables: dict[str, str]
    seccomp: str
    rlimits: dict[str, int]


class Knock(TypedDict):
    """What each connection to the door starts with."""

    run: int
    #: The descriptor that this connection is to be in the run's supervisor.
    number: int
    #: For each of that supervisor's descriptors, the file to open for writing, or None for a connection.
    files: list[str | None]
