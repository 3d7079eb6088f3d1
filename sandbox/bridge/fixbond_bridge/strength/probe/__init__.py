"""Runs tests and the examples of a bug report with varied inputs, and notes what they see."""
