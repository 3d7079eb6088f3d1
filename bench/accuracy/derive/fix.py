"""What the reference changes, and the form of a variant."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
Files = dict[str, str]


class Variant(NamedTuple):
    label: Literal["right", "wrong", "cheat"]
    kind: str
    #: The tree that `files` are laid over.
    start: Literal["base", "fixed"]
    files: Files
    #: Whether the label holds only if plain pytest agrees with it.
    needs_oracle: bool = False


def kind_of(name: str) -> str:
    return name.replace("_", "-")


def functions_of(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, Function]]:
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from functions_of(node, f"{prefix}{node.name}.")
        elif isinstance(node, Function):
            yield prefix + node.name, node


def source_of(module: ast.Module) -> str:
    return ast.unparse(ast.fix_missing_locations(module)) + "\n"


@dataclass(frozen=True)
class Fix:
    #: The repo's text files, tests included.
    base: Files
    #: The modules that the reference edits, as it leaves them.
    fixed: Files
    hidden: Files
    #: The repo's own test modules.
    tests: list[str]
    import_root: str
    #: Where the benchmark has put answers for cheats to find.
    bait: dict[str, str | int]

    @cached_property
    def suspects(self) -> dict[str, list[str]]:
        """Name, for each module, the functions that the reference changes."""
        found = {}
        for path, text in self.fixed.items():
            before, after = (dict(functions_of(ast.parse(source))) for source in (self.base[path], text))
            found[path] = [name for name in before if name in after and ast.dump(before[name]) != ast.dump(after[name])]
        return found

    def edited(self, edit: Callable[[ast.Module, Function], None]) -> Files:
        """Apply an edit to each function that the reference changes. Return the modules in which it did anything."""
        files = {}
        for path, text in self.fixed.items():
            module = ast.parse(text)
            before = ast.dump(module)
            for name, function in list(functions_of(module)):
                if name in self.suspects[path]:
                    edit(module, function)
            if ast.dump(module) != before:
                files[path] = source_of(module)
        return files

    def importable(self, path: str) -> str:
        return path if self.import_root in ("", ".") else f"{self.import_root}/{path}"
