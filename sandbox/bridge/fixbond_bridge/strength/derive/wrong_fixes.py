"""All wrong fixes of one reference, the most telling first."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ...bundle import Bundle
from ..changes import changes_of
from ..source import Source
from .hunks import hunks_of, without_each
from .mutations import mutations
from .special_cases import special_cases
from .unreached import lines_of, unfinished, unreached_statements

_MOST_HUNKS = 30
_MOST_UNREACHED = 10
_MOST_MUTATIONS = 40


def wrong_fixes(bundle: Bundle) -> Iterator[tuple[dict[str, Any], dict[str, bytes]]]:
    """Yield each fix's description and files. The trees hold only what the reference or an example touches."""
    orders = bundle.orders
    trees = {
        name: {path: content for path, _, content in files if path.endswith(".py")}
        for name, files in bundle.trees.items()
    }
    changes = changes_of(bundle.trees["base"], bundle.trees["reference"])
    hunks = list(islice((hunk for path, change in changes.items() for hunk in hunks_of(path, change)), _MOST_HUNKS))

    named = set(re.findall(r"\w+", orders["report"]))
    unreached = [
        (hunk, statement)
        for hunk in hunks
        if orders["reached"] is not None
        for statement in unreached_statements(hunk, set(orders["reached"].get(hunk.path, [])), named)
    ][:_MOST_UNREACHED]
    spared: dict[str, set[int]] = {}
    for hunk, statement in unreached:
        spared.setdefault(hunk.path, set()).update(lines_of(statement))

    # Screening has tried the base and the reference themselves.
    starts = {"base": trees["reference"] | trees["base"], "reference": trees["base"] | trees["reference"]}
    seen = [starts["reference"]] if orders["changesData"] else list(starts.values())
    for fix in chain(
        special_cases(orders["calls"], orders["change"], trees["base"], changes),
        without_each(hunks if len(hunks) > 1 or orders["changesData"] else []),
        (unfinished(hunk, statement) for hunk, statement in unreached),
        islice(mutations(hunks, spared), _MOST_MUTATIONS),
    ):
        start = trees[fix.start]
        files = {
            path: text.encode(Source.encoding_of(start[path]), "backslashreplace") for path, text in fix.texts.items()
        }
        if (whole := starts[fix.start] | files) not in seen:
            seen.append(whole)
            yield {"kind": fix.kind, "change": fix.change, "start": fix.start, "hunk": fix.hunk}, files
