"""Runs pytest and reports each test to the host, whether through the bridge or in one process."""
