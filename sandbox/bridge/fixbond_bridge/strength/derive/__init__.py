"""Writes wrong fixes. It parses the code of a task, and never runs it."""
