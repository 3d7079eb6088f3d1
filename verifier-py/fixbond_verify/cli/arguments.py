"""The command line, parsed into a typed value."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from .. import __version__
from ..statement import VERDICTS, Verdict


class UsageError(Exception):
    """The command line is wrong."""


@dataclass(frozen=True)
class Arguments:
    receipt: str
    root: str
    keys: str | None
    patch: str | None
    task: str | None
    expect: Verdict | None
    decision: str | None
    errata: str | None
    json: bool


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse would exit with 2, which the specification does not have.
        raise UsageError(message)


def parse_arguments(words: Sequence[str]) -> Arguments:
    parser = _Parser(
        prog="fixbond-verify",
        description="Check a fixbond receipt offline. One of RECEIPT and the FILEs may be -, for standard input.",
        epilog="Exit status: 0 authentic, whatever its verdict; 1 not verified; 3 nothing checked; 4 internal fault.",
        allow_abbrev=False,
    )
    parser.add_argument("receipt", metavar="RECEIPT", help="the receipt's file")
    parser.add_argument("--root", metavar="KEY", required=True, help="the issuer's root key, or a file that holds it")
    parser.add_argument("--keys", metavar="FILE", help="a newer key list, which shows keys retired or revoked since")
    parser.add_argument("--patch", metavar="FILE", help="require that the receipt is about these exact bytes")
    parser.add_argument("--task", metavar="DIR", help="require that the receipt is about this exported task")
    parser.add_argument("--expect", choices=VERDICTS, help="require this verdict")
    parser.add_argument("--decision", metavar="FILE", help="require that the job's reviewer signed this decision")
    parser.add_argument("--errata", metavar="FILE", help="show what these errata say of it; all must be authentic")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_argument("--version", action="version", version=__version__)
    arguments = Arguments(**vars(parser.parse_args(words)))
    if [arguments.receipt, arguments.keys, arguments.patch, arguments.decision, arguments.errata].count("-") > 1:
        raise UsageError("only one of RECEIPT, --keys, --patch, --decision and --errata can be standard input")
    return arguments
