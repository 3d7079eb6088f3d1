"""A module's text and syntax tree, for edits that leave the rest of its bytes alone."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef
Span = tuple[int, int]

#: What Python may raise for text that is no module.
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = ast.parse(text)
        # str.splitlines also splits at characters that end no line of Python.
        self.lines: list[str] = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
        self._starts = [0, *accumulate(map(len, self.lines))]
        self.newline = "\r\n" if "\r\n" in text else "\n"

    @classmethod
    def read(cls, content: bytes) -> "Source":
        return cls(content.decode(cls.encoding_of(content)))

    @staticmethod
    def encoding_of(content: bytes) -> str:
        return tokenize.detect_encoding(io.BytesIO(content).readline)[0]

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]

    def span(self, node: Any) -> Span:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int, column: int) -> int:
        return self.line_start(line) + len(self.lines[line - 1].encode()[:column].decode())

    def segment(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def spliced(self, edits: dict[Span, str]) -> str:
        text = self.text
        for (start, end), new in sorted(edits.items(), reverse=True):
            text = text[:start] + new + text[end:]
        return text

    @cached_property
    def functions(self) -> dict[str, Function]:
        """By dotted name. A name that is defined again, as for a property's setter, gains a prime."""
        found: dict[str, Function] = {}
        for name, node in _functions_in(self.tree, ""):
            while name in found:
                name += "'"
            found[name] = node
        return found

    def function_at(self, line: int) -> str | None:
        """Name the innermost function that holds a line."""
        around = [name for name, node in self.functions.items() if first_line(node) <= line <= (node.end_lineno or 0)]
        return around[-1] if around else None


def _functions_in(scope: ast.AST, prefix: str) -> Iterator[tuple[str, Function]]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, Function):
            yield prefix + node.name, node
        if not isinstance(node, ast.expr):
            yield from _functions_in(
                node, f"{prefix}{node.name}." if isinstance(node, Function | ast.ClassDef) else prefix
            )


def first_line(function: Function) -> int:
    """Return what its code object has as `co_firstlineno`."""
    return min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)])


def brief(text: str, most: int = 100) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1]}…"
