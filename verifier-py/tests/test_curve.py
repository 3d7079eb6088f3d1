"""The shortcut through X25519 against the definition, computed the slow way with RFC 8032's affine formulas."""

import math
import random

import pytest
from fixbond_verify.curve import L, P, is_sound_point

D = -121665 * pow(121666, -1, P) % P
IDENTITY = (0, 1)


def add(first, second):
    (x1, y1), (x2, y2) = first, second
    k = D * x1 * x2 * y1 * y2 % P
    return (x1 * y2 + x2 * y1) * pow(1 + k, -1, P) % P, (y1 * y2 + x1 * x2) * pow(1 - k, -1, P) % P


def multiply(scalar, point):
    product = IDENTITY
    for bit in f"{scalar:b}":
        product = add(product, product)
        product = add(product, point) if bit == "1" else product
    return product


def encode(x, y):
    return (y | (x & 1) << 255).to_bytes(32, "little")


def decode(encoded):
    sign, y = divmod(int.from_bytes(encoded, "little"), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    roots = [root, root * pow(2, (P - 1) // 4, P) % P]
    xs = [x for x in [*roots, *(-x % P for x in roots)] if x * x % P == square and x & 1 == sign]
    return (xs[0], y) if xs and y < P else None


def sound_by_definition(encoded):
    point = decode(encoded)
    return point not in (None, IDENTITY) and multiply(L, point) == IDENTITY


BASE = decode(encode(0, 4 * pow(5, -1, P) % P))
ORDER_EIGHT = decode(bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"))


def test_the_numbers_are_as_the_argument_needs():
    k, twist_order = 5 * L - 1, 2 * (P + 1) - 8 * L
    assert k % 8 == 0 and 2**254 <= k < 2**255
    assert math.gcd(k - 1, twist_order) <= 2 and math.gcd(k + 1, twist_order) <= 2
    assert multiply(4, ORDER_EIGHT) != IDENTITY == multiply(8, ORDER_EIGHT)


@pytest.mark.parametrize("torsion", range(8))
@pytest.mark.parametrize("scalar", [0, 1, 2, 3**100, L - 1])
def test_every_coset_of_the_subgroup(scalar, torsion):
    point = add(multiply(scalar, BASE), multiply(torsion, ORDER_EIGHT))
    assert is_sound_point(encode(*point)) == (scalar != 0 and torsion == 0)


def test_the_ends_of_the_field_and_every_non_canonical_encoding():
    for y in [*range(20), *range(P - 5, 2**255)]:
        for sign in (0, 1):
            assert is_sound_point(encode(sign, y)) == sound_by_definition(encode(sign, y)), (sign, y)


def test_random_bytes():
    generator = random.Random(8032)
    samples = [generator.randbytes(32) for _ in range(200)]
    sound = list(filter(sound_by_definition, samples))
    assert sound
    assert list(filter(is_sound_point, samples)) == sound


def test_other_lengths():
    assert not any(map(is_sound_point, [b"", encode(*BASE)[:31], encode(*BASE) + b"\0"]))
