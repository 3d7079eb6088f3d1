"""Installs the package as a stranger would. pip fetches the dependencies and the build backend from its index."""

import json
import os
import subprocess
import sys
from pathlib import Path

from conformance_vectors import VECTORS, named, options_of


def test_pip_installs_a_working_typed_package(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command, status=0):
        ended = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ended.returncode == status, ended.stderr
        return ended.stdout

    run(sys.executable, "-m", "venv", "fresh")
    programs = tmp_path / "fresh/bin"
    run(programs / "pip", "install", "--disable-pip-version-check", "--no-compile", Path(__file__).parents[1])

    for name, status in (("bound-all", 0), ("key-compromised", 1)):
        case = named(name)
        out = run(programs / "fixbond-verify", VECTORS / case["receipt"], *options_of(case), "--json", status=status)
        assert case["result"].items() <= json.loads(out).items()
    assert "fixbond_verify/py.typed" in run(programs / "pip", "show", "--files", "fixbond-verify")
