"""Reads a task's files as JSON on standard input, and writes its variants as JSON."""

import json
import sys

from .fix import Fix
from .grafts import grafts
from .mutants import mutants
from .rewrites import rewrites
from .side_files import side_files

fix = Fix(**json.load(sys.stdin))
json.dump([variant._asdict() for make in (rewrites, mutants, side_files, grafts) for variant in make(fix)], sys.stdout)
