"""The reference's hunks, and the fixes that leave one out."""

import ast
import difflib
from collections.abc import Iterator
from typing import NamedTuple

from ..changes import Change, essence
from ..source import UNPARSABLE
from .wrong_fix import WrongFix, is_coherent

#: As in git's diffs, changes this near each other are one hunk. Unlike there, they must be in one function.
_NEAR = 6


class Hunk(NamedTuple):
    path: str
    change: Change
    #: Indexes of lines, from 0.
    old: slice
    new: slice

    @property
    def place(self) -> str:
        return f"{self.path}:{self.new.start + 1}"

    def undone(self) -> str:
        base, fixed = self.change
        return "".join([*fixed.lines[: self.new.start], *base.lines[self.old], *fixed.lines[self.new.stop :]])

    def written_lines(self) -> set[int]:
        """Number the lines that are new, and not only moved or indented."""
        base, fixed = self.change
        old = {line.strip() for line in base.lines[self.old]}
        return {at for at, line in enumerate(fixed.lines[self.new], self.new.start + 1) if line.strip() not in old}


def hunks_of(path: str, change: Change) -> Iterator[Hunk]:
    """Yield the hunks that do more than document, annotate, import or lay out."""
    fixed = essence(change.fixed.tree)
    for hunk in _all_hunks(path, change):
        try:
            if essence(ast.parse(hunk.undone())) == fixed:
                continue
        except UNPARSABLE:
            pass  # It is half of a statement, whose lines can still be mutated.
        yield hunk


def _all_hunks(path: str, change: Change) -> list[Hunk]:
    base, fixed = change
    old, new = ([line.rstrip("\r\n") for line in side.lines] for side in change)
    matcher = difflib.SequenceMatcher(None, old, new)
    hunks: list[Hunk] = []
    last_function = None
    for tag, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        if tag == "equal":
            continue
        function = fixed.function_at(new_start + 1) if new_stop > new_start else base.function_at(old_start + 1)
        if hunks and function == last_function and new_start - hunks[-1].new.stop <= _NEAR:
            joined = hunks.pop()
            old_start, new_start = joined.old.start, joined.new.start
        hunks.append(Hunk(path, change, slice(old_start, old_stop), slice(new_start, new_stop)))
        last_function = function
    return hunks


def without_each(hunks: list[Hunk]) -> Iterator[WrongFix]:
    for hunk in hunks:
        # Without a whole new module, nothing that uses it would load.
        if hunk.change.base.text and is_coherent(text := hunk.undone(), hunk.change):
            yield WrongFix("hunk", f"the change at {hunk.place} is left out", {hunk.path: text}, hunk=hunk.place)
