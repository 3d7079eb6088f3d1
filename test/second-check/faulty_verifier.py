"""The real loop, with a fault chosen by each question's `root`. A good answer gives the process's id as its reason."""

import json
import os
import time
from pathlib import Path

from fixbond_verify.second_check.serve import serve


def answer(line):
    question = json.loads(line)
    fault = question.get("root")
    good = {"serial": question["serial"], "opinion": "agree", "reason": str(os.getpid()), "verdict": "PASS"}
    if fault == "crash":
        os._exit(7)
    if fault == "hang":
        Path(question["file"]).write_text(str(os.getpid()))
        while True:
            time.sleep(1)
    faults = {
        "prose": "All is well.",
        "earlier": json.dumps({**good, "serial": question["serial"] - 1}),
        "opinion": json.dumps({**good, "opinion": "yes"}),
        "no verdict": json.dumps({**good, "verdict": "NONE"}),
        "flood": json.dumps({**good, "reason": "a" * 100_000}),
    }
    return faults.get(fault, json.dumps(good))


serve(answer)
