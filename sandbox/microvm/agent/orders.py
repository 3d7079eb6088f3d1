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
    plan: object
    events: int
    processes: int
    programs: list[ProgramOrders]
