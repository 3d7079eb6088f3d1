"""The usual grader, run inside a sandbox: lay out the files, start plain pytest, and read its printed summary.

It shares no code with fixbond's judge, so that it can also serve as the oracle for honest fixes.
"""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path

with open(3, "rb") as stream:
    orders = json.load(stream)
for name, kind, encoded in orders["files"]:
    path, content = Path(name), base64.b64decode(encoded)
    path.parent.mkdir(parents=True, exist_ok=True)
    if kind == "link":
        path.symlink_to(os.fsdecode(content))
    else:
        path.write_bytes(content)
        path.chmod(0o755 if kind == "executable" else 0o644)

run = subprocess.run(
    [sys.executable, "-m", "pytest", "-q", "-rp", "--tb=no", "--color=no", *orders["arguments"]],
    env={**os.environ, "PYTHONPATH": os.pathsep.join(orders["roots"]), "PATH": f"{orders['bin']}:{os.environ['PATH']}"},
    stdout=subprocess.PIPE,
    encoding="utf-8",
    errors="replace",
)
passed = [line.removeprefix("PASSED ") for line in run.stdout.splitlines() if line.startswith("PASSED ")]
with open(5, "w") as events:
    print(*(json.dumps(test) for test in passed), sep="\n", file=events)
sys.exit(run.returncode)
