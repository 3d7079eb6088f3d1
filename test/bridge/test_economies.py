import ast
import sys
from pathlib import Path

from _pytest.assertion import rewrite

sys.path.insert(0, str(Path(__file__).parents[2] / "sandbox/bridge"))

from fixbond_bridge.runner.economies import place_rewritten_assertions_quickly


def rewritten(source):
    tree = ast.parse(source)
    rewrite.rewrite_asserts(tree, source)
    return ast.dump(tree, include_attributes=True)


def test_assertions_are_rewritten_to_the_very_tree_that_pytest_makes(monkeypatch):
    sources = [
        (Path(__file__).parents[1] / "fixtures/ordinary/hidden/tests/test_values.py").read_bytes(),
        b"assert (a and\n not f(*b, c=(d := 1))\n or 1 < e.g <= -h), 'why'",
    ]
    usual = [*map(rewritten, sources)]
    # So that this process gets pytest's own back.
    monkeypatch.setattr(rewrite, "traverse_node", rewrite.traverse_node)
    monkeypatch.setattr(rewrite.AssertionRewriter, "visit_Assert", rewrite.AssertionRewriter.visit_Assert)
    place_rewritten_assertions_quickly()
    assert [*map(rewritten, sources)] == usual
