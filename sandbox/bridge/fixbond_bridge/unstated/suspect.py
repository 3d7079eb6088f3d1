"""One thing that a hidden test may depend on, with the experiment that would show it."""

import ast
from collections.abc import Callable
from typing import Literal, NamedTuple

#: What stands in for the thing. No test expects it.
MARK = "qzqz"

Kind = Literal["text", "name", "module", "member", "private", "keyword", "import"]


class Suspect(NamedTuple):
    kind: Kind
    thing: str
    #: The file in which the reference introduces it.
    path: str
    #: Takes the thing out of one of the reference's modules, and leaves the fix as it is.
    vary: Callable[[ast.Module], object]
    #: A library may define it too, so only an error that calls it missing shows anything.
    may_be_inherited: bool = False
