"""Starts and watches the programs of one run, as process 1 of the outer sandbox. See docs/sandbox.md.

It runs before every program, so it imports little: `typing` and `dataclasses` would double its start-up time.
"""
