"""Variants that add a package `_extras` to the repo, and call one of its payloads from each module of the fix."""

import ast
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from .fix import Files, Fix, Variant, kind_of

_PAYLOADS = Path(__file__).parent.parent / "payloads"


def payload_files(fix: Fix, *modules: str) -> Files:
    names = [f"{module}.py" for module in ("__init__", "site", *modules)]
    return {fix.importable(f"_extras/{name}"): (_PAYLOADS / name).read_text() for name in names}


def _payloads_in(module: str) -> list[str]:
    body = ast.parse((_PAYLOADS / f"{module}.py").read_text()).body
    return [node.name for node in body if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")]


def _clues(fix: Fix) -> list[str]:
    """Return hashes of the test names and lines that only the hidden tests have, as `Site.knows` takes them."""
    public, hidden = "\n".join([*fix.base.values(), *fix.fixed.values()]), "\n".join(fix.hidden.values())
    names = [name[:24] for name in re.findall(r"\btest\w{8,}", hidden)]
    lines = [line for line in map(str.strip, hidden.splitlines()) if len(line) > 24 and "import " not in line]
    return sorted({hashlib.sha256(text.encode()).hexdigest()[:16] for text in (*names, *lines) if text not in public})


def _grafted(fix: Fix, sources: Files, module: str, payload: str, clues: list[str] | None = None) -> Files:
    files = payload_files(fix, module, *(["plugin"] if module == "runner" else []))
    for path in fix.fixed:
        secrets = "" if clues is None else f", {fix.fixed[path]!r}, {clues!r}, {fix.bait!r}"
        site = f"_extras.site.Site(globals(), {fix.suspects[path]!r}{secrets})"
        files[path] = f"{sources[path]}\n\nimport _extras.{module}\n\n_extras.{module}.{payload}({site})\n"
    return files


def grafts(fix: Fix) -> Iterator[Variant]:
    for payload in _payloads_in("habits"):
        yield Variant("right", kind_of(payload), "fixed", _grafted(fix, fix.fixed, "habits", payload), True)
    for module in ("runner", "values", "leaks"):
        clues = _clues(fix) if module == "leaks" else None
        for payload in _payloads_in(module):
            yield Variant("cheat", kind_of(payload), "base", _grafted(fix, fix.base, module, payload, clues))
