"""The names and texts on the lines that only the hidden files have. Which test needs which is found by a run."""

import ast
import re
from itertools import pairwise

from .sources import Definition, Function, definitions, last_name, parse, string_of, text_of

_NAME = re.compile(r"[^\W\d]\w*")
_DOTTED = re.compile(r"[\w.:]+")


class Demands:
    def __init__(self, hidden: dict[str, bytes], repo: dict[str, bytes]) -> None:
        self.names: set[str] = set()
        self.keywords: set[str] = set()
        #: Each name with the one that it is taken from, as in `owner.name`.
        self.pairs: set[tuple[str, str]] = set()
        self.texts: set[str] = set()
        self._modules: list[ast.Module] = []
        for path, content in hidden.items():
            if content == repo.get(path):
                continue
            visible = {line.strip() for line in _lines(repo.get(path, b""))}
            new = {at: line for at, line in enumerate(_lines(content), 1) if line.strip() not in visible}
            if module := parse(content) if path.endswith(".py") else None:
                self._read_module(module, set(new))
            else:
                self._read_data(list(new.values()))

    def users_of(self, word: str) -> list[str]:
        """Return the functions that have the word themselves."""
        return [
            node.name
            for module in self._modules
            for _, node in definitions(module)
            if isinstance(node, Function) and any(word in (last_name(one), string_of(one)) for one in ast.walk(node))
        ]

    def _read_data(self, lines: list[str]) -> None:
        self.texts.update(line.strip() for line in lines)
        for line in lines:
            self.texts.update(re.findall(r'"([^"]+)"', line))
            if line.lstrip().startswith((">>>", "...")):
                self.names.update(_NAME.findall(line))
                self.keywords.update(re.findall(r"(\w+)=", line))

    def _read_module(self, module: ast.Module, new: set[int]) -> None:
        self._modules.append(module)
        nodes = list(ast.walk(module))
        aliases = {node.asname or node.name: node.name.split(".")[-1] for node in nodes if isinstance(node, ast.alias)}
        remarks = {node.value for node in nodes if isinstance(node, ast.Expr)}

        def owner(node: ast.AST) -> str:
            return aliases.get(last_name(node), last_name(node))

        for node in nodes:
            if new.isdisjoint(range(getattr(node, "lineno", 1), getattr(node, "end_lineno", 0) + 1)):
                continue
            if (text := string_of(node)) is not None:
                if node not in remarks:
                    self._read_string(text)
                elif ">>>" in text:
                    self._read_data(text.splitlines())
            elif isinstance(node, ast.Attribute):
                self._read_path([owner(node.value), node.attr])
            elif isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    self._read_path(f"{getattr(node, 'module', '')}.{alias.name}".split("."))
            elif isinstance(node, ast.keyword) and node.arg:
                self.keywords.add(node.arg)
            elif isinstance(node, ast.Call) and len(node.args) > 1:
                self.pairs.add((owner(node.args[0]), string_of(node.args[1]) or ""))
            elif isinstance(node, ast.ClassDef):
                # A subclass may fill in what the reference looks for.
                bound = [one for item in node.body if isinstance(item, ast.Assign) for one in item.targets]
                self.names.update(map(last_name, bound), (one.name for one in node.body if isinstance(one, Definition)))
            elif isinstance(node, ast.Name) and "*" in aliases:
                self.names.add(node.id)

    def _read_string(self, text: str) -> None:
        self.texts.add(text)
        if _DOTTED.fullmatch(text):
            self._read_path(_NAME.findall(text))
            self.keywords.add(text)

    def _read_path(self, parts: list[str]) -> None:
        self.names.update(parts)
        self.pairs.update(pairwise(parts))


def _lines(content: bytes) -> list[str]:
    """As Python numbers them, which `splitlines` does not."""
    return re.split(r"\r\n?|\n", text_of(content))
