import pytest

from spans import Span, coverage, merge


def test_backwards():
    with pytest.raises(ValueError, match="before it starts"):
        Span(2, 1)


def test_membership():
    assert 1 in Span(1, 2)
    assert 2 not in Span(1, 2)


def test_overlapping_and_touching():
    assert merge([Span(4, 6), Span(0, 3), Span(2, 4)]) == [Span(0, 6)]


def test_apart():
    assert merge([Span(5, 6), Span(0, 1)]) == [Span(0, 1), Span(5, 6)]


def test_coverage():
    assert coverage([Span(0, 1)], Span(0, 3)) == pytest.approx(1 / 3)
