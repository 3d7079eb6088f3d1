"""Supervises one run, in an outer sandbox of its own."""

from .prepare import write_files
from .program import Program
from .run import carry_out, read_plan

plan = read_plan()
write_files(plan["files"])
carry_out(plan, Program)
