"""The messages and keys that the reference introduces, where a hidden file has words of theirs that nothing states."""

import ast
import re
from collections.abc import Iterator
from functools import partial

from .demands import Demands
from .literals import String, pieces_of, strings_in
from .sources import Change, definitions, string_of
from .stated import Stated
from .suspect import MARK, Suspect
from .words import WORD, Phrase, Prose, fold, shared_runs, words_of

_PLACEHOLDER = r"%(?:\(\w+\))?[-+#0]*[\d.*]*[a-zA-Z]|\{[\w.\[\]]*(?:![rsa])?(?::[^{}]*)?\}"
_TOKEN = re.compile(f"{_PLACEHOLDER}|(?P<word>{WORD.pattern})")
_EITHER_CASE = re.compile(r"\[(\w)\1\]", re.IGNORECASE)
_CLASS_ESCAPE = re.compile(r"\\[AbBdDnsStwWZ]|\(\?[a-z]+\)")
_IS_PATTERN = re.compile(r"\\[bdsw]|\(\?|^\^")
_KEY = re.compile(r"-{0,2}[^\W\d][\w-]+")


def new_texts(changes: list[Change], demands: Demands, stated: Stated) -> Iterator[Suspect]:
    had = {one.pieces for change in changes if change.before for one in strings_in(change.before)}
    found = [(change, one) for change in changes for one in strings_in(change.after) if one.pieces not in had]
    seen = {one.pieces for _, one in found if one.use == "logic"}
    wanted = {words_of(_EITHER_CASE.sub(r"\1", _CLASS_ESCAPE.sub(" ", text))) for text in demands.texts}
    for change, string in found:
        text = "{}".join(string.pieces)
        if string.pieces in seen or stated.repo_quotes(text):
            continue
        if string.use == "message" or (re.search(r"\w\s+\S|\S\s+\w", text) and not _IS_PATTERN.search(text)):
            reworded = _reword(string, wanted, stated, _nearby(change, string.scope))
        else:
            reworded = _rekey(string, demands, stated)
        if reworded:
            seen.add(string.pieces)
            yield Suspect("text", text, change.path, partial(_replace, string.pieces, reworded))


def _nearby(change: Change, scope: str) -> Prose:
    """The strings of the same function on the base, its docstring among them."""
    nodes = [one for dotted, node in definitions(change.before) if dotted == scope for one in ast.walk(node)]
    return Prose(f" {MARK} ".join(filter(None, map(string_of, nodes))))


def _rekey(string: String, demands: Demands, stated: Stated) -> tuple[str, ...] | None:
    key = "{}".join(string.pieces)
    if string.use != "key" or not _KEY.fullmatch(key) or not (key in demands.texts or key in demands.keywords):
        return None
    is_stated = stated.report_names(key) or stated.repo_names(key.lstrip("-"))
    return None if is_stated else (key[: len(key) - len(key.lstrip("-"))] + MARK,)


def _reword(string: String, wanted: set[Phrase], stated: Stated, nearby: Prose) -> tuple[str, ...] | None:
    """Replace the words that a test may ask for, but none that is part of a stated phrase which a test has."""
    pieces = []
    for piece in string.pieces:
        tokens = list(_TOKEN.finditer(piece))
        # No test has the empty word, so a placeholder parts two phrases.
        words = tuple(fold(token["word"] or "") for token in tokens)
        unstated, kept = set[int](), set[int]()
        for run, phrase in {shared for one in wanted for shared in _shared(words, one)}:
            if stated.has_phrase(phrase, nearby):
                kept.update(run)
            elif string.use == "message" or len(run) >= min(2, len(words) - words.count("")):
                unstated.update(run)
        for at in sorted(unstated - kept, reverse=True):
            piece = piece[: tokens[at].start()] + MARK + piece[tokens[at].end() :]
        pieces.append(piece)
    return None if tuple(pieces) == string.pieces else tuple(pieces)


def _shared(words: Phrase, phrase: Phrase) -> list[tuple[range, Phrase]]:
    # A pattern of one word is often a stem, such as "overflow" for "overflows".
    if len(phrase) == 1 and len(phrase[0]) > 4:
        return [(range(at, at + 1), phrase) for at, word in enumerate(words) if word.startswith(phrase[0])]
    runs = () if set(words).isdisjoint(phrase) else shared_runs(words, phrase)
    return [(run, words[run.start : run.stop]) for run in runs]


def _replace(old: tuple[str, ...], new: tuple[str, ...], node: ast.AST) -> None:
    """Replace it wherever it stands, so that the code still agrees with itself."""
    if isinstance(node, ast.JoinedStr):
        values = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        if pieces_of(node) == old:
            node.values = [ast.Constant(new[0])]
            for value, piece in zip(values, new[1:], strict=True):
                node.values += [value, ast.Constant(piece)]
        for value in values:
            _replace(old, new, value.value)
    elif isinstance(node, ast.Constant) and (string_of(node),) == old:
        node.value = new[0].encode("latin-1") if isinstance(node.value, bytes) else new[0]
    else:
        for child in ast.iter_child_nodes(node):
            _replace(old, new, child)
