"""Reads a plan from standard input, carries it out, and writes a report to standard output."""

import _socket
import json
import os
import sys

from .prepare import prepare
from .program import Program
from .watch import watch


def main() -> None:
    plan = json.loads(sys.stdin.buffer.readline())
    prepare(plan)
    paired = len(plan["programs"]) == 2
    peers = [end.detach() for end in _socket.socketpair()] if paired else [None]
    programs = [Program(plan, program, peer) for program, peer in zip(plan["programs"], peers, strict=True)]
    watch(programs)
    print(json.dumps({program.plan["role"]: program.report() for program in programs}), flush=True)
    os._exit(0)


main()
