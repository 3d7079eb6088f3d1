"""Answers each line of JSON on standard input with the Python verifier's result, in one long-lived process."""

import json
import sys
from base64 import b64decode
from functools import lru_cache

from fixbond_verify import Verifier


@lru_cache
def verifier(root, keys):
    return Verifier(root, keys=keys)


for line in sys.stdin.buffer:
    trial = json.loads(line)
    files = {
        name: b64decode(trial[name]) for name in ("receipt", "keys", "patch", "decision", "errata") if name in trial
    }
    result = verifier(trial["root"], files.pop("keys", None)).verify(**files, expect=trial.get("expect"))
    print(json.dumps(result.to_json()), flush=True)
