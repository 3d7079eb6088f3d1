"""Compares texts by their words, so that case, spacing, quoting, numbers and markup make no difference."""

import html
import re
import unicodedata

Phrase = tuple[str, ...]

# In scripts that have no spaces, each character counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}][\u0300-\u036f]*)+")
_MARKUP = re.compile(r"</?(?:code|tt|kbd|b|i|em|strong|br) ?/?>|[\u00ad\u200b-\u200d\ufeff]|\\(?=[\W_])")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words_of(text: str) -> Phrase:
    return tuple(WORD.findall(fold(text)))


def without_markup(text: str) -> str:
    return _MARKUP.sub("", html.unescape(text))


class Prose:
    def __init__(self, text: str) -> None:
        self._spaced = f" {' '.join(words_of(text))} "

    def has(self, phrase: Phrase) -> bool:
        return f" {' '.join(phrase)} " in self._spaced

    def has_stem(self, stem: str) -> bool:
        return f" {stem}" in self._spaced

    def has_letters_of(self, phrase: Phrase) -> bool:
        """Also where the words are joined or split otherwise, as `maxSize` is in "max size"."""
        return re.search(f" {' ?'.join(map(re.escape, ''.join(phrase)))} ", self._spaced) is not None


def shared_runs(ours: Phrase, theirs: Phrase) -> set[range]:
    """Return each stretch of `ours` that `theirs` has too, as long as it can be made there."""
    places: dict[str, list[int]] = {}
    for at, word in enumerate(theirs):
        places.setdefault(word, []).append(at)
    runs = set()
    for start, word in enumerate(ours):
        for at in places.get(word, ()):
            if start and at and ours[start - 1] == theirs[at - 1]:
                continue
            pairs = enumerate(zip(ours[start:], theirs[at:], strict=False))
            length = next((n for n, (a, b) in pairs if a != b), min(len(ours) - start, len(theirs) - at))
            runs.add(range(start, start + length))
    return runs
