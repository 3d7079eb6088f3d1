"""Finds what the hidden tests may demand of a fix although no agent is told. It only parses, and imports nothing."""
