"""Reads a plan from standard input, carries it out, and writes a report to standard output."""

from __future__ import annotations

import _socket
import json
import os
import sys

from .prepare import prepare
from .watch import watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from .plan import Plan, ProgramPlan
    from .program import Program


def read_plan() -> Plan:
    plan: Plan = json.loads(sys.stdin.buffer.readline())
    return plan


def carry_out(plan: Plan, start: Callable[[Plan, ProgramPlan, int | None], Program]) -> NoReturn:
    prepare(plan)
    paired = len(plan["programs"]) == 2
    peers = [end.detach() for end in _socket.socketpair()] if paired else [None]
    programs = [start(plan, program, peer) for program, peer in zip(plan["programs"], peers, strict=True)]
    watch(programs)
    print(json.dumps({program.plan["role"]: program.report() for program in programs}), flush=True)
    os._exit(0)
