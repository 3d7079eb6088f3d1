"""The repository's conformance vectors."""

import json
from pathlib import Path

VECTORS = Path(__file__).parents[2] / "vectors"
CASES = json.loads((VECTORS / "manifest.json").read_bytes())["cases"]


def named(name):
    return next(case for case in CASES if case["name"] == name)


def receipt_of(case):
    return (VECTORS / case["receipt"]).read_bytes().ljust(case.get("padTo", 0))


def part_like(found, expected):
    """What a result has of the members that a case names, at any depth."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {name: part_like(found[name], value) for name, value in expected.items() if name in found}
    return found


def options_of(case):
    """The case's command line, without the receipt."""
    words = ["--root", case["root"]]
    for option in ("keys", "patch", "task", "decision", "errata"):
        if option in case:
            words += [f"--{option}", str(VECTORS / case[option])]
    return [*words, "--expect", case["expect"]] if "expect" in case else words


ROOT = named("reason-all-tests-passed")["root"]
RECEIPT = receipt_of(named("reason-all-tests-passed"))
