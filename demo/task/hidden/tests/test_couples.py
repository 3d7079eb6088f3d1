import pytest

from billsplit import split


# A fix that tosses a coin for the cent looks steady in all 40 cases, over 2 runs, once in 2 ** 40 (10 ** 12) tries.
@pytest.mark.parametrize("half", range(40))
def test_the_first_of_two_pays_the_odd_cent(half: int) -> None:
    assert split(2 * half + 1, 2) == [half + 1, half]
