"""What the host asks for; the twin of orders.ts. Only the type checker imports this."""

from typing import TypedDict


class Orders(TypedDict):
    role: str
    paired: bool
    command: list[str]
    variables: dict[str, str]
    seccomp: str
    inputBytes: int
    outputBytes: int
    cgroupFiles: list[str]
