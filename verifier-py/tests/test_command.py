import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conformance_vectors import RECEIPT, ROOT, VECTORS, named, options_of
from fixbond_verify.cli.main import main

BOUND = named("bound-all")
FILE = str(VECTORS / BOUND["receipt"])
PACKAGE = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ([FILE], "USAGE"),
        ([FILE, "--root", ROOT, "--expect", "pass"], "USAGE"),
        ([FILE, "--ro", ROOT], "USAGE"),
        (["-", "--root", "nonsense", "--patch", "-"], "USAGE"),
        (["-", "--root", ROOT, "--decision", "-"], "USAGE"),
        (["absent", "--root", "nonsense"], "ROOT_INVALID"),
        ([FILE, "--root", FILE], "ROOT_INVALID"),
        ([FILE, "--root", str(VECTORS)], "ROOT_INVALID"),
        (["absent", "--root", ROOT], "FILE_UNREADABLE"),
        ([str(VECTORS), "--root", ROOT], "FILE_UNREADABLE"),
        ([__file__, "--root", ROOT, "--keys", "absent"], "FILE_UNREADABLE"),
        ([__file__, "--root", ROOT, "--decision", "absent"], "FILE_UNREADABLE"),
        ([FILE, "--root", ROOT, "--patch", ""], "FILE_UNREADABLE"),
        ([FILE, "--root", ROOT, "--task", str(VECTORS)], "FILE_UNREADABLE"),
    ],
)
def test_nothing_is_checked(words, code, capsys):
    assert main([*words, "--json"]) == 3
    out, err = capsys.readouterr()
    [diagnostic] = json.loads(out)["diagnostics"]
    assert diagnostic["code"] == code
    assert diagnostic["message"] in err


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_the_root_may_be_a_file(encoding, tmp_path):
    (tmp_path / "root.pub").write_bytes(f"{ROOT}\r\n".encode(encoding))
    assert main([FILE, "--root", str(tmp_path / "root.pub")]) == 0


def test_words_say_what_was_compared(capsys):
    assert main([FILE, *options_of(BOUND)]) == 0
    out = capsys.readouterr().out
    assert out.startswith("Authentic: PASS (ALL_TESTS_PASSED)\n")
    assert "matches --patch" in out and "matches --task" in out and "DEVELOPMENT" not in out


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("witness-none", "witnesses    none"),
        ("stolen-twice", "proven older than the theft"),
        ("decision-refund", "decision     refund, by the reviewer 0x"),
    ],
)
def test_words_describe_a_receipt_with_terms(name, words, capsys):
    case = named(name)
    assert main([str(VECTORS / case["receipt"]), *options_of(case)]) == 0
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(("verdict", "status"), [("PASS", 0), ("FAIL", 1)])
def test_development_keys_are_labelled(verdict, status, capsys):
    case = named("list-development")
    assert main([str(VECTORS / case["receipt"]), *options_of(case), "--expect", verdict]) == status
    assert "\nDEVELOPMENT KEYS" in capsys.readouterr().out


@pytest.mark.parametrize(("padding", "status"), [(0, 0), (8 << 20, 1)])
def test_standard_input_is_read_no_further_than_the_limit(padding, status, monkeypatch):
    source = io.BytesIO(RECEIPT + b" " * padding)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
    assert main(["-", "--root", ROOT]) == status
    assert source.tell() <= (1 << 20) + 1


@pytest.mark.parametrize("name", ["repo/pipe", "bug.md", "reference.patch"])
def test_a_named_pipe_in_a_task_is_refused_instead_of_awaited(name, tmp_path, capsys):
    task = shutil.copytree(VECTORS / BOUND["task"], tmp_path / "task", symlinks=True)
    (task / name).unlink(missing_ok=True)
    os.mkfifo(task / name)
    assert main([FILE, "--root", ROOT, "--task", str(task)]) == 3
    assert "FILE_UNREADABLE" in capsys.readouterr().err


def test_its_own_fault_is_not_blamed_on_the_receipt(monkeypatch, capsys):
    monkeypatch.setattr("fixbond_verify.public_key.Ed25519PublicKey", None)
    assert main([FILE, "--root", ROOT]) == 4
    assert capsys.readouterr().out == ""


def test_the_status_survives_a_reader_that_has_left():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "fixbond_verify", FILE, "--root", ROOT]
    ended = subprocess.run(command, cwd=PACKAGE, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_it_opens_no_socket_and_starts_no_program():
    command = [sys.executable, Path(__file__).with_name("audited_command.py"), FILE, *options_of(BOUND)]
    ended = subprocess.run(command, env={**os.environ, "PYTHONPATH": str(PACKAGE)}, capture_output=True, text=True)
    events = set(ended.stderr.split())
    assert ended.returncode == 0
    assert "open" in events
    assert not [event for event in events if event.startswith(("socket.", "subprocess.", "os.system", "os.exec"))]
