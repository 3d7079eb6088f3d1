"""Runs the command, imports included, and names each of the interpreter's audit events on standard error."""

import runpy
import sys

sys.addaudithook(lambda event, _: print(event, file=sys.stderr))
runpy.run_module("fixbond_verify", run_name="__main__")
