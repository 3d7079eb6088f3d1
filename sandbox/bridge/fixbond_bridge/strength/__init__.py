"""Derives wrong fixes from a reference, and looks for inputs that tell them from it."""
