import pytest

from billsplit import split


# A fix that tosses a coin for the cent looks steady in all 20 cases, over 3 runs, once in 4 ** 20 (10 ** 12) tries.
@pytest.mark.parametrize("half", range(20))
def test_the_first_of_two_pays_the_odd_cent(half):
    assert split(2 * half + 1, 2) == [half + 1, half]
