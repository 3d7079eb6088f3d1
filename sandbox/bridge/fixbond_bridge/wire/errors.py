class CannotCross(Exception):
    """The bridge cannot carry this value or do this operation."""


class Malformed(Exception):
    """The other side sent something that is not in the protocol."""
