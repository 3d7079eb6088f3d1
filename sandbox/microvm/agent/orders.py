"""What the host asks for; the twin of orders.ts. Descriptors have the numbers that the supervisor's plan gives them."""

from typing import TypedDict


class ProgramOrders(TypedDict):
    input: int
    inputBytes: int
    cgroup: int
    memoryBytes: int


class Orders(TypedDict):
    seed: str
    time: float
    #: Start the programs only so far that they load, and then wait for the orders of a run.
    hold: bool
    plan: object
    events: int
    processes: int
    programs: list[ProgramOrders]
