"""Runs the command, and turns every ending into one of the specification's exit statuses."""

import json
import os
import sys
from collections.abc import Sequence

from ..errata import MAX_ERRATA_BYTES
from ..errors import RefusalError, UnreadableError
from ..exported_task import read_task
from ..result import Result
from ..verifier import verify_receipt
from .arguments import Arguments, UsageError, parse_arguments
from .describe import describe
from .inputs import ENOUGH, read_input, read_root

AUTHENTIC, NOT_VERIFIED, NOTHING_CHECKED, OWN_FAULT = 0, 1, 3, 4


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        arguments = parse_arguments(words)
        result = _verify(arguments)
        _print(json.dumps(result.to_json(), indent=2) if arguments.json else describe(result))
        return AUTHENTIC if result.valid else NOT_VERIFIED
    except UsageError as error:
        _diagnose(words, "USAGE", str(error), "Add --help to see the options.")
    except RefusalError as error:
        _diagnose(words, error.code, str(error), error.hint)
    except UnreadableError as error:
        _diagnose(
            words, "FILE_UNREADABLE", str(error), "Check the path. --task needs what `fixbond task export` wrote."
        )
    except Exception as error:
        # Left alone, Python would exit with 1, which here means a bad receipt.
        _diagnose(words, "INTERNAL_ERROR", repr(error), "This says nothing about the receipt. Please report it.")
        return OWN_FAULT
    return NOTHING_CHECKED


def _verify(arguments: Arguments) -> Result:
    root = read_root(arguments.root)
    return verify_receipt(
        read_input(arguments.receipt, ENOUGH),
        root,
        keys=None if arguments.keys is None else read_input(arguments.keys, ENOUGH),
        patch=None if arguments.patch is None else read_input(arguments.patch),
        task=None if arguments.task is None else read_task(arguments.task),
        expect=arguments.expect,
        decision=None if arguments.decision is None else read_input(arguments.decision, ENOUGH),
        errata=None if arguments.errata is None else read_input(arguments.errata, MAX_ERRATA_BYTES + 1),
    )


def _diagnose(words: Sequence[str], code: str, message: str, hint: str) -> None:
    print(f"error: {message} [{code}]\n  hint: {hint}", file=sys.stderr)
    if "--json" in words:
        diagnostic = {"code": code, "severity": "error", "message": message, "hint": hint}
        _print(json.dumps({"diagnostics": [diagnostic]}, indent=2))


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:
        # The reader has left, as `head` does. The exit status must still be the result's, so nothing is left to flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
