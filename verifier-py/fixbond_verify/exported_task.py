"""Reads the folder that `fixbond task export` writes."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path

from .errors import UnreadableError
from .tree_digest import EMPTY_TREE, file_digest, tree_digest


@dataclass(frozen=True, repr=False)
class ExportedTask:
    """The seal's bytes and the plain digests of the files. Both are secret, so neither is in the repr."""

    seal: bytes
    settings: str
    bug_report: str
    base_tree: str
    hidden_tests: str
    reference: str | None
    alternatives: str = EMPTY_TREE
    wrong: str = EMPTY_TREE


def read_task(folder: str | os.PathLike[str]) -> ExportedTask:
    """Raises UnreadableError if the folder is not an exported task."""
    top = Path(folder)
    reference = top / "reference.patch"
    try:
        return ExportedTask(
            seal=_regular(top / "seal.json").read_bytes(),
            settings=file_digest(_regular(top / "task.yaml")),
            bug_report=file_digest(_regular(top / "bug.md")),
            base_tree=tree_digest(top / "repo"),
            hidden_tests=tree_digest(top / "hidden"),
            reference=file_digest(_regular(reference)) if os.path.lexists(reference) else None,
            alternatives=tree_digest(top / "alternatives"),
            wrong=tree_digest(top / "wrong"),
        )
    except OSError as error:
        raise UnreadableError(f"Cannot read the exported task: {error}.") from error


def _regular(path: Path) -> Path:
    # Opening a named pipe would wait for ever.
    if not stat.S_ISREG(path.stat().st_mode):
        raise UnreadableError(f"{path} is not a regular file.")
    return path
