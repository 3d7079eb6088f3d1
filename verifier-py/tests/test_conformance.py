import json
import re
from typing import get_args

import pytest
from conformance_vectors import CASES, VECTORS, options_of, part_like, receipt_of
from fixbond_verify import ErrorCode, Verifier, read_task
from fixbond_verify.cli.main import main


def verify(verifier, case):
    return verifier.verify(
        receipt_of(case),
        patch=(VECTORS / case["patch"]).read_bytes() if "patch" in case else None,
        task=read_task(VECTORS / case["task"]) if "task" in case else None,
        expect=case.get("expect"),
        decision=(VECTORS / case["decision"]).read_bytes() if "decision" in case else None,
        errata=(VECTORS / case["errata"]).read_bytes() if "errata" in case else None,
    ).to_json()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_command_gives_the_vectors_result(case, tmp_path, capsys):
    (tmp_path / "receipt").write_bytes(receipt_of(case))
    status = main([str(tmp_path / "receipt"), *options_of(case), "--json"])
    printed, expected = json.loads(capsys.readouterr().out), case["result"]
    if expected.get("code") == "ROOT_INVALID":
        assert (status, printed["diagnostics"][0]["code"]) == (3, "ROOT_INVALID")
    else:
        assert part_like(printed, expected) == expected
        assert status == (0 if expected["valid"] else 1)


def test_what_a_verifier_remembers_changes_no_result():
    verifiers = {}
    for case in [*CASES, *reversed(CASES)]:
        keys = (VECTORS / case["keys"]).read_bytes() if "keys" in case else None
        verifier = verifiers.setdefault((case["root"], keys), Verifier(case["root"], keys=keys))
        assert part_like(verify(verifier, case), case["result"]) == case["result"], case["name"]


def test_error_codes_are_the_specifications_and_each_has_a_vector():
    section = (VECTORS.parent / "docs/receipts.md").read_text("utf-8").split("## Error codes")[1]
    specified = set(re.findall(r"^\| `(\w+)`", section, re.MULTILINE))
    assert set(get_args(ErrorCode)) == specified == {case["result"].get("code") for case in CASES} - {None}
