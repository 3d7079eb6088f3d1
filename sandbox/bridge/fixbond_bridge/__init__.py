"""Runs pytest in one sandbox and the code under test in another. See docs/bridge.md."""
