"""Lays out the judge's copy of the repo. The hidden tests' source stays in memory, behind empty files."""

import importlib.machinery
import importlib.util
import io
import linecache
import os
from pathlib import Path, PosixPath
from typing import Any

from _pytest.assertion import rewrite

from ..bundle import File, unpack
from ..places import REPO, SCRATCH, is_inside


def lay_out_tests(repo: list[File], hidden: list[File]) -> dict[str, bytes]:
    """Return the hidden Python files' source by absolute path."""
    sources = {f"{REPO}/{f.path}": f.content for f in hidden if f.path.endswith(".py") and f.kind != "link"}
    overlaid = {file.path for file in hidden}
    unpack([file for file in repo if file.path not in overlaid], REPO)
    unpack([file._replace(content=b"") if f"{REPO}/{file.path}" in sources else file for file in hidden], REPO)

    for path, source in sources.items():
        try:
            lines = io.StringIO(importlib.util.decode_source(source)).readlines()
        except (SyntaxError, UnicodeError):
            continue  # Importing it reports this.
        # Without a modification time, an entry is never checked against the file.
        linecache.cache[path] = (len(source), None, lines, path)
    _load_from(sources)
    return sources


def _load_from(sources: dict[str, bytes]) -> None:
    loader: Any = importlib.machinery.SourceFileLoader.__mro__[1]
    get_data, rewrite_test = loader.get_data, rewrite._rewrite_test

    def read(self: Any, path: str) -> bytes:
        if is_inside(os.path.realpath(path), SCRATCH) or is_inside(os.path.abspath(path), SCRATCH):
            raise ImportError(f"the judge imports nothing from the folder that it shares with the subject: {path}")
        return sources[path] if path in sources else get_data(self, path)

    class Source(PosixPath):
        def read_bytes(self) -> bytes:
            return read(importlib.machinery.SourceFileLoader("", str(self)), str(self))

    def rewrite_from_memory(path: Path, config: Any) -> Any:
        return rewrite_test(Source(path), config)

    loader.get_data = read
    vars(rewrite)["_rewrite_test"] = rewrite_from_memory
