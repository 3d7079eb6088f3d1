"""The Python half of `npm run bench:verify`, which passes ROUNDS PASSES ROOT RECEIPT... and reports the rates."""

import json
import platform
import sys
import time
from pathlib import Path

import cryptography
from fixbond_verify import Verifier


def measure(root: str, receipts: list[bytes], passes: int) -> dict[str, float]:
    started, used = time.perf_counter(), time.process_time()
    verifier = Verifier(root)
    for receipt in receipts * passes:
        result = verifier.verify(receipt)
        if not result.valid:
            sys.exit(result.message)
    count = passes * len(receipts)
    return {"wall": count / (time.perf_counter() - started), "cpu": count / (time.process_time() - used)}


def main(rounds: str, passes: str, root: str, *paths: str) -> None:
    receipts = [Path(path).read_bytes() for path in paths]
    runtime = f"Python {platform.python_version()} with cryptography {cryptography.__version__}"
    print(
        json.dumps({"runtime": runtime, "rounds": [measure(root, receipts, int(passes)) for _ in range(int(rounds))]})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
