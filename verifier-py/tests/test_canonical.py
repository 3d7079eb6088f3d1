import pytest
from fixbond_verify.canonical import canonicalize


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (-0.0, "0"),
        (100.0, "100"),
        (-1.5, "-1.5"),
        (1e16, "10000000000000000"),
        (2.0**68, "295147905179352830000"),
        (1e21, "1e+21"),
        (1e-6, "0.000001"),
        (1.5e-7, "1.5e-7"),
        (5e-324, "5e-324"),
    ],
)
def test_numbers_are_written_as_ecmascript_writes_them(number, text):
    assert canonicalize(number).decode() == text


@pytest.mark.parametrize("value", [float("inf"), "\ud800", {"\udc00": 1}], ids=["infinity", "string", "name"])
def test_some_values_have_no_form(value):
    with pytest.raises(ValueError):
        canonicalize(value)
