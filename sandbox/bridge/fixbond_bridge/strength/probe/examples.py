"""The code in a bug report: its blocks, its interpreter sessions, and the calls in its prose."""

import ast
import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from ..source import UNPARSABLE

_MOST = 20
_LONGEST_CALL = 500
_FENCED = re.compile(r"^[ \t]*(```+|~~~+)[^\n]*\n(.*?)^[ \t]*\1", re.MULTILINE | re.DOTALL)
_INDENTED = re.compile(r"^\n((?:(?: {4}|\t).*\n)+)", re.MULTILINE)
_PROMPTED = re.compile(r"^[ \t]*(?:>>>|\.\.\.) (.*)$", re.MULTILINE)
_CALL_START = re.compile(r"(?<![\w.)\]])[^\W\d][\w.]*\(")


def examples_in(report: str) -> list[str]:
    text = report.replace("\r\n", "\n") + "\n"
    blocks = [
        *(block for _, block in _FENCED.findall(text)),
        *_INDENTED.findall(text),
        "\n".join(_PROMPTED.findall(text)),
    ]
    scripts = [script for script in map(textwrap.dedent, blocks) if "(" in script and _parsed(script, "exec")]
    return list(dict.fromkeys([*scripts, *islice(_calls_in(text), 5 * _MOST)]))[:_MOST]


def _calls_in(text: str) -> Iterator[str]:
    """Yield the longest call that starts at each name, unless it lies within the last."""
    taken = 0
    for start in (match.start() for match in _CALL_START.finditer(text)):
        line = re.split("[`\n]", text[start : start + _LONGEST_CALL])[0] if start >= taken else ""
        for end in reversed([at + 1 for at, character in enumerate(line) if character == ")"]):
            tree = _parsed(line[:end], "eval")
            if isinstance(tree, ast.Expression) and isinstance(tree.body, ast.Call):
                taken = start + end
                yield line[:end]
                break


def _parsed(text: str, mode: str) -> ast.AST | None:
    try:
        return ast.parse(text, mode=mode)
    except UNPARSABLE:
        return None
