"""What an agent can learn from the bug report and from the repo."""

import re
from functools import cached_property

from .sources import text_of
from .words import Phrase, Prose, without_markup, words_of


class Stated:
    def __init__(self, report: str, repo: dict[str, bytes], test_files: set[str]) -> None:
        self._report = without_markup(report)
        self._prose = Prose(self._report)
        self._texts = {path: text_of(content) for path, content in repo.items()}
        self._test_files = test_files

    @cached_property
    def _repo(self) -> Prose:
        return Prose("\n".join(self._texts.values()))

    @cached_property
    def _tests(self) -> Prose:
        return Prose("\n".join(text for path, text in self._texts.items() if path in self._test_files))

    def _repo_matches(self, word: str, pattern: str) -> bool:
        return any(word in text and re.search(pattern, text, re.MULTILINE) for text in self._texts.values())

    def report_names(self, name: str) -> bool:
        # That a report speaks of "the cache" does not tell anyone to call an attribute `_cache`.
        if name.startswith("_"):
            return re.search(rf"(?<![A-Za-z0-9]){name}(?![A-Za-z0-9])", self._report, re.IGNORECASE) is not None
        return self._prose.has_letters_of(words_of(name))

    def repo_names(self, name: str) -> bool:
        """A plain word counts only where it is written as code, since prose and locals have most words."""
        if re.search(r"_|.[A-Z]", name):
            return self._repo_matches(name, rf"\b{name}\b")
        return self._repo_matches(name, rf"(?:[.`]|\b(?:def|class|import) ){name}\b|\b{name}\(|^{name} *[:=]")

    def repo_exports(self, module: str, name: str) -> bool:
        return self._repo_matches(name, rf"\b{module}(?:\.|\W+import\b(?:.*|\s*\([^)]*)\b){name}\b")

    def repo_passes(self, keyword: str, function: str) -> bool:
        """Tell whether a call, a signature or a paragraph has the keyword with this function."""
        return self._repo_matches(
            keyword, rf"\b{function}\b(?:.|\n(?!\s*\n)){{0,300}}?(?:\b{keyword} ?=(?!=)|[`*]{keyword}[`*])"
        )

    def repo_declares(self, parameter: str, function: str) -> bool:
        return self._repo_matches(parameter, rf"\bdef {function}\((?:[^()]|\([^()]*\))*?\b{parameter}\b")

    def repo_quotes(self, text: str) -> bool:
        return self._repo_matches(text, rf"""["'`]{re.escape(text)}["'`]""")

    def has_phrase(self, phrase: Phrase, nearby: Prose) -> bool:
        """The shorter a phrase, the nearer it must stand: some page of a large repo has any two words."""
        return (
            self._prose.has_letters_of(phrase)
            or (len(phrase) == 1 and len(phrase[0]) > 4 and self._prose.has_stem(phrase[0]))
            or nearby.has(phrase)
            or (len(phrase) == 2 and self._tests.has(phrase))
            or (len(phrase) > 2 and self._repo.has(phrase))
        )
