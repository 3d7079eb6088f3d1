import json
import re
from pathlib import Path

import fixbond_verify
from conformance_vectors import RECEIPT, ROOT, VECTORS, named, receipt_of
from fixbond_verify import Verifier, public_key, read_task, verify_receipt


def test_public_names():
    assert fixbond_verify.__all__ == [
        *("Decision", "Errata", "Erratum", "ErrorCode", "ExportedTask", "Invalid", "Result", "Service"),
        *("UnreadableError", "Valid", "Verdict", "Verifier", "read_task", "verify_receipt"),
    ]


def test_version_is_fixbonds():
    assert fixbond_verify.__version__ == json.loads((VECTORS.parent / "package.json").read_bytes())["version"]


def test_only_a_valid_result_is_true():
    assert verify_receipt(RECEIPT, ROOT)
    assert not verify_receipt(RECEIPT, ROOT, expect="FAIL")


def test_an_empty_option_is_still_checked():
    assert verify_receipt(RECEIPT, ROOT, patch=b"").code == "PATCH_MISMATCH"
    assert verify_receipt(RECEIPT, ROOT, keys=b"").code == "JSON_INVALID"
    assert verify_receipt(RECEIPT, ROOT, decision=b"").code == "JSON_INVALID"
    assert verify_receipt(RECEIPT, ROOT, errata=b"").code == "JSON_INVALID"
    assert verify_receipt(RECEIPT, ROOT, expect="").code == "VERDICT_UNEXPECTED"


def test_a_verifier_checks_the_list_once_and_each_receipts_signature_every_time(monkeypatch):
    points, is_sound = [], public_key.is_sound_point
    monkeypatch.setattr(public_key, "is_sound_point", lambda point: points.append(point) or is_sound(point))
    verifier = Verifier(ROOT)
    assert all(verifier.verify(RECEIPT) for _ in range(10))
    # Once each: the root, the R of the list's signature, and the working key.
    assert len(points) == 3 + 10


def test_printing_a_task_does_not_reveal_its_salt():
    task = read_task(VECTORS / named("bound-all")["task"])
    assert json.loads(task.seal)["salt"] not in repr(task)


def test_the_readmes_example_runs(tmp_path, monkeypatch, capsys):
    case = named("bound-all")
    (tmp_path / "receipt.json").write_bytes(receipt_of(case))
    (tmp_path / "root.pub").write_text(case["root"] + "\n")
    (tmp_path / "fix.patch").symlink_to(VECTORS / case["patch"])
    (tmp_path / "exported").symlink_to(VECTORS / case["task"])
    readme = (Path(__file__).parents[1] / "README.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1], {})
    assert capsys.readouterr().out == f"PASS {case['result']['id']}\n"
