"""Derives right, wrong and cheating fixes from a task's reference. It parses the task's code, and never runs it."""

import sys
from pathlib import Path

# The slips are those that screening makes.
sys.path.append(str(Path(__file__).parents[3] / "sandbox/bridge"))
