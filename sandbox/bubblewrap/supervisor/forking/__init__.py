"""Starts programs as forks of a process that has done their imports. See "Forked programs" in docs/sandbox.md."""
