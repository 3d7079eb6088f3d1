"""Reports what a program that was loaded before the snapshot finds when it runs, and then leaves a file behind."""

import json
import os
import random
import time
from pathlib import Path

found = {
    "input": os.read(3, 100).decode(),
    "chance": [random.random(), os.urandom(16).hex()],
    "clock": time.time(),
    "files": os.listdir("/tmp") + os.listdir("/repo"),
    "boot": Path("/proc/version").read_text(),
    "devices": [line.split(":")[0].strip() for line in Path("/proc/net/dev").read_text().splitlines()[2:]],
}
for folder in ("/tmp", "/repo"):
    Path(folder, "litter").touch()
os.write(5, f"{json.dumps(found)}\n".encode())
