import pytest

from spans import Span, merge


@pytest.fixture
def day():
    return Span(0, 24)


def test_one_inside_another(day):
    assert merge([day, Span(2, 3)]) == [day]


def test_a_chain_behind_a_nested_span():
    expected = [Span(0, 12), Span(20, 21)]
    assert merge([Span(0, 10), Span(1, 2), Span(9, 12), Span(20, 21)]) == expected


def test_the_end_is_still_covered():
    (merged,) = merge([Span(0, 8), Span(3, 4)])
    assert 7 in merged
