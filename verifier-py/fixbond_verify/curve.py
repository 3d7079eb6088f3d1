"""Tells whether 32 bytes are a sound point of edwards25519.

`cryptography` has no point arithmetic, and [L]Q takes milliseconds in Python. But X25519 multiplies in the same group
(RFC 7748, section 4.1), and K = 5L - 1 is a scalar that its clamping leaves alone: a multiple of 8 from 2^254 to 2^255.

Write a point as Q + T, with Q in the subgroup of order L and T of an order that divides 8. Then [K](Q + T) = -Q, which
has the same u-coordinate as Q + T only if T is the identity. Bytes that are not on the curve give a point of its twist,
whose order has no factor above 2 in common with K - 1 or K + 1, so K moves it too.
"""

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
_K = X25519PrivateKey.from_private_bytes((5 * L - 1).to_bytes(32, "little"))


def is_sound_point(encoded: bytes) -> bool:
    """Whether these bytes are the canonical encoding of a point whose order is exactly L."""
    # The sign bit chooses between a point and its negative, which have the same order. It can be non-canonical only
    # where x is 0: at the identity and the point of order 2, whose y is 1 and -1.
    y = int.from_bytes(encoded, "little") & (2**255 - 1)
    if len(encoded) != 32 or y >= P or y in (1, P - 1):
        return False
    u = ((1 + y) * pow(1 - y, -1, P) % P).to_bytes(32, "little")
    try:
        return _K.exchange(X25519PublicKey.from_public_bytes(u)) == u
    except ValueError:
        # The library refuses to give the identity, which is the product for a point of small order.
        return False
