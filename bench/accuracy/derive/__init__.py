"""Derives right, wrong and cheating fixes from a task's reference. It parses the task's code, and never runs it."""
