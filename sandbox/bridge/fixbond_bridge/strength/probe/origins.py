"""From running code back to its source."""

from functools import cache
from pathlib import Path
from types import CodeType

from ..source import UNPARSABLE, Source, first_line

#: The file name of the bug report's examples.
REPORT = "<bug report>"


@cache
def source_of(filename: str) -> Source | None:
    try:
        return Source.read(Path(filename).read_bytes())
    except (OSError, *UNPARSABLE):
        return None


def name_of(code: CodeType) -> str | None:
    """Return its key in `Source.functions`."""
    return _names_in(code.co_filename).get((code.co_firstlineno, code.co_name))


@cache
def _names_in(filename: str) -> dict[tuple[int, str], str]:
    source = source_of(filename)
    return {(first_line(node), node.name): name for name, node in source.functions.items()} if source else {}
