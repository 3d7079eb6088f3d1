import ast
import random
import sys
import unicodedata
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "sandbox/bridge"))

from fixbond_bridge.unstated.find import Search, Sources
from fixbond_bridge.unstated.words import shared_runs

BASE = "def f(n):\n    return n\n"


def search(fixed, test, report="It is wrong.", base=BASE, more=None, encode=str.encode):
    repo = {path: encode(text) for path, text in {"lib.py": base, **(more or {})}.items()}
    fixed = fixed if isinstance(fixed, dict) else {"lib.py": fixed}
    hidden = test if isinstance(test, dict) else {"tests/test_new.py": test}
    tests = {path for path in repo if path.startswith("tests/")}
    hidden, fixed = ({path: encode(text) for path, text in files.items()} for files in (hidden, fixed))
    return Search(Sources(report, repo, tests, hidden, fixed))


def suspects(*args, **options):
    return [f"{one.kind} {one.thing}" for one in search(*args, **options).suspects()]


def variant(*args, **options):
    found = search(*args, **options)
    (suspect,) = found.suspects()
    return found.variant(suspect)


def raising(message):
    return f"def f(n):\n    raise ValueError({message})\n"


@pytest.mark.parametrize(
    ("message", "test", "reworded"),
    [
        ("'too many guests'", "raises(match='many guests')", "'too qzqz qzqz'"),
        ("'too many guests'", r"raises(match=r'[Mm]any\s+guests\b')", "'too qzqz qzqz'"),
        ("'the hall overflows'", "assert 'overflow' in str(e)", "'the hall qzqz'"),
        ("f'{n!r} seats, {n:>3} left'", "CASES = [(3, '3 seats,   3 left')]", "f'{n!r} qzqz, {n:>3} qzqz'"),
        ("'%(n)s seats, %d left' % n", "text == f'{n} seats, {n} left'", "'%(n)s qzqz, %d qzqz' % n"),
        ("'{n} seats'.format(n=n)", "text == '3 seats'", "'{n} qzqz'.format(n=n)"),
        ("b'no seats'", "e.args == (b'no seats',)", "b'qzqz qzqz'"),
        ("'it is wrong: no seats'", "a = 'is wrong'\nb = 'wrong: no seats'", "'it is wrong: qzqz qzqz'"),
        ("'人数过多'", "raises(match='过多')", "'人数qzqzqzqz'"),
    ],
)
def test_only_the_unstated_words_that_a_test_has_are_reworded(message, test, reworded):
    assert variant(raising(message), test) == {"lib.py": raising(reworded).strip()}


@pytest.mark.parametrize(
    ("fixed", "test", "expected"),
    [
        ("TEXT = 'no seats left'", {"tests/case.json": '{"error": "no seats left"}'}, "text no seats left"),
        ("def f(n): return {'spare': n}", "f(1)['spare']", "text spare"),
        ("def f(n, **more): more.get('spare')", "f(1, spare=2)", "text spare"),
        ("def f(n): parser.add_argument('--dry-run')", "main(['--dry-run'])", "text --dry-run"),
        ("class Full(Exception): pass", "from lib import Full", "name Full"),
        ("try:\n    LIMIT: int = 3\nfinally: pass", "from lib import *\nLIMIT", "name LIMIT"),
        ("def _now(): pass", "mock.patch('lib._now')", "name _now"),
        ("def spare(): pass", {"tests/use.txt": ">>> lib.spare()"}, "name spare"),
        ({"seats/__init__.py": ""}, "import seats", "module seats"),
        ("import time", "import lib as other\nmonkeypatch.setattr(other, 'time', 1)", "import time"),
        ("class A:\n    def on_full(self): pass", "class B(A):\n    def on_full(self): pass", "member on_full"),
        ("class A:\n    def g(self): self.__seen = 1", "a._A__seen", "private __seen"),
        ("def f(n): setattr(n, '_wrong', 1)", "x._wrong", "private _wrong"),
        ("def f(n, *, spare=0): pass", "f(1, **{'spare': 2})", "keyword spare"),
    ],
)
def test_suspects(fixed, test, expected):
    assert suspects(fixed, test) == [expected]


@pytest.mark.parametrize(
    ("fixed", "test", "options"),
    [
        pytest.param("def f(n):\n    spare = 1", "spare = x.spare", {}, id="a local"),
        pytest.param("def spare(): pass", "spare = 1", {}, id="a test's variable"),
        pytest.param("class A:\n    def close(s): pass\n    def __len__(s): pass", "a.close(a.__len__)", {}, id="io"),
        pytest.param("class A:\n    def pop(s, default): pass", "a.pop(default=1)", {}, id="a standard keyword"),
        pytest.param("import math", "import math\nmath.pi", {}, id="both import a library"),
        pytest.param("def f(n):\n    'No seats left.'", "x = 'no seats left'", {}, id="a docstring"),
        pytest.param(raising("'no seats left'"), "'No seats left.'  # no seats", {}, id="a test's remarks"),
        pytest.param("def f(n): return n == 'END IF' or ['END IF']", "f('END IF')", {}, id="the input's words"),
        pytest.param(r"P = r'END\s+IF | ELSE'", "f('IF ELSE')", {}, id="a pattern"),
        pytest.param("def f(n): n.encode('utf-8')", "x = 'utf-8'", {}, id="a library's argument"),
        pytest.param("def f(n): return f'{n} spare seats'", "f('spare')", {}, id="one word of an output"),
        pytest.param("def max_size(): pass", "lib.max_size", {"report": r"Add `Max\_Size`."}, id="escaped"),
        pytest.param("def maxSize(): pass", "lib.maxSize", {"report": "Add a --max-size."}, id="split"),
        pytest.param("_seen = 1", "lib._seen", {"report": r"See \_seen."}, id="a private name, stated"),
        pytest.param("def spare(): pass", "lib.spare", {"more": {"README": "Call `spare`."}}, id="documented"),
        pytest.param("def spare(): pass", "lib.spare", {"more": {"old.py": "def spare(): pass"}}, id="moved"),
        pytest.param("import time", "lib.time", {"base": "time.sleep(1)"}, id="a forgotten import"),
        pytest.param("from a import B", "lib.B", {"more": {"doc.md": "from lib import (A,\nB)"}}, id="an export"),
        pytest.param("def f(n, k=1): pass", "f(k=1)", {"more": {"tests/t.py": "f(1,\n k=2)"}}, id="visible keyword"),
        pytest.param("def f(k=1): pass", "f(k=1)", {"base": "def f(**a): g(**a)\ndef g(k): pass"}, id="handed on"),
        pytest.param("def g(k): pass", "f(k=1)", {}, id="a keyword of another function"),
        pytest.param(raising("'Oh, no seats'"), "m = 'no seats'", {"base": raising("'no seats'")}, id="old words"),
        pytest.param(raising("'no seats left'"), "m = 'no seats left'", {"more": {"a": "No seats\nleft"}}, id="docs"),
        pytest.param("def broken(:", "lib.broken", {}, id="no Python"),
    ],
)
def test_no_suspect(fixed, test, options):
    assert suspects(fixed, test, **options) == []


def test_a_keyword_is_new_to_its_function_although_another_has_it():
    other = "def g(strict=False):\n    return zip(strict=strict)\n\n"
    fixed = other + "def f(n, strict=False):\n    return n and f(n - 1, strict=strict)"
    renamed = other + "def f(n, qzqz=False):\n    strict = qzqz\n    return n and f(n - 1, qzqz=strict)"
    assert variant(fixed, "f(1, strict=True)", base=other + BASE) == {"lib.py": renamed}


def test_a_renamed_reference_still_works():
    fixed = """
from dataclasses import dataclass
@dataclass
class A:
    spare: int = 0
def g(spare): return spare
def f(n): return g(getattr(A(spare=n), 'spare') + A().spare)
"""
    names = {"__name__": __name__}
    exec(variant(fixed, "A().spare")["lib.py"], names)
    assert (names["f"](3), names["g"](spare=1), hasattr(names["A"], "spare")) == (3, 1, False)


def test_a_renamed_module_moves_with_its_imports():
    fixed = {"pkg/seats.py": "N = 1", "lib.py": "import pkg.seats\nfrom pkg.seats import N"}
    assert variant(fixed, "from pkg import seats") == {
        "pkg/seats.py": None,
        "pkg/qzqz.py": "N = 1",
        "lib.py": "import pkg.qzqz\nfrom pkg.qzqz import N",
    }


WORDS = ["can't", "seat", "über", "non-empty", "max_size", "guest", "hall", "décor", "must", "be"]
RESPELLINGS = [
    str.upper,
    str.title,
    lambda text: text.replace("'", "\u2019"),
    lambda text: text.replace("'", "&#39;"),
    lambda text: text.replace("_", "\\_"),
    lambda text: text.replace("-", ""),
    lambda text: text.replace(" ", "\r\n> "),
    lambda text: text.replace(" ", "\u00a0"),
    lambda text: text.replace(" ", "** **"),
    lambda text: text.replace(" ", "</code> <code>"),
    lambda text: text.replace("ll", "l\u00adl"),
    lambda text: unicodedata.normalize("NFD", text),
]
SAVINGS = [
    str.encode,
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
]


def test_a_text_is_stated_in_any_spelling_but_not_by_its_words_in_another_order():
    chance = random.Random(1)
    for _ in range(300):
        words = chance.sample(WORDS, chance.randint(2, 6))
        text = " ".join(words)
        task = (raising(repr(f"{text}!")), f"import lib\n\nraises(match={text!r})\n")
        respell, encode = chance.choice(RESPELLINGS), chance.choice(SAVINGS)
        assert suspects(*task, f"Say \u201c{respell(text)}\u201d.", encode=encode) == [], respell(text)
        jumbled = respell(" ".join(reversed(words)))
        assert suspects(*task, f"Say \u201c{jumbled}\u201d.", encode=encode) == [f"text {text}!"], jumbled
        assert "qzqz" in ast.unparse(ast.parse(variant(*task, encode=encode)["lib.py"]))


def test_shared_runs_are_those_that_trying_every_pair_of_places_finds():
    chance = random.Random(1)
    for _ in range(300):
        ours, theirs = (tuple(chance.choices("abc", k=chance.randint(0, 7))) for _ in range(2))
        expected = {
            range(i, i + n)
            for i in range(len(ours))
            for j in range(len(theirs))
            for n in range(1, min(len(ours) - i, len(theirs) - j) + 1)
            if ours[i : i + n] == theirs[j : j + n]
            and not (i and j and ours[i - 1] == theirs[j - 1])
            and not (i + n < len(ours) and ours[i + n : i + n + 1] == theirs[j + n : j + n + 1])
        }
        assert shared_runs(ours, theirs) == expected
