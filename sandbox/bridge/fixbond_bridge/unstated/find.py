"""From a task's files to its suspects, each with the reference as it would be without the thing."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from .demands import Demands
from .keywords import new_keywords
from .names import new_names
from .renaming import rename_path
from .sources import Change, parse
from .stated import Stated
from .suspect import Suspect
from .texts import new_texts

#: Text by path. None removes the file.
Files = dict[str, str | None]


class Sources(NamedTuple):
    report: str
    repo: dict[str, bytes]
    test_files: set[str]
    hidden: dict[str, bytes]
    #: The modules that the reference writes.
    fixed: dict[str, bytes]


class Search:
    def __init__(self, sources: Sources) -> None:
        self.demands = Demands(sources.hidden, sources.repo)
        self._stated = Stated(sources.report, sources.repo, sources.test_files)
        self._new_paths = sources.fixed.keys() - sources.repo.keys()
        self._changes = [
            Change(path, parse(sources.repo.get(path)), after, source)
            for path, source in sources.fixed.items()
            if (after := parse(source))
        ]
        #: The reference as every variant writes it: without comments, and laid out anew.
        self.control: Files = {}

    def suspects(self) -> Iterator[Suspect]:
        yield from new_texts(self._changes, self.demands, self._stated)
        yield from new_names(self._changes, self._new_paths, self.demands, self._stated)
        yield from new_keywords(self._changes, self.demands, self._stated)

    def variant(self, suspect: Suspect) -> Files:
        files: Files = {}
        for change in self._changes:
            if suspect.kind == "import" and change.path != suspect.path:
                continue
            if change.path not in self.control:
                self.control[change.path] = ast.unparse(change.after)
            module, path = ast.parse(change.source), change.path
            suspect.vary(module)
            if suspect.kind == "module" and path in self._new_paths:
                files[path] = None
                path = rename_path(path.removesuffix(".py"), suspect.thing, "/") + ".py"
            files[path] = ast.unparse(module)
        return files
