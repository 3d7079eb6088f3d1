"""Uses what the environment tests install."""

import json
import os
import subprocess

import alpha

seen = {
    "script": subprocess.check_output(["alpha"], text=True),
    "file": alpha.__file__,
    "compiled": os.path.exists(alpha.__cached__),
}
os.write(5, f"{json.dumps(seen)}\n".encode())
