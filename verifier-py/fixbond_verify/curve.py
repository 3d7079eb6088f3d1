"""Just enough of edwards25519 (RFC 8032, section 5.1) to tell a sound point.

`cryptography` exposes no point arithmetic. Every input here is public, so nothing needs constant time.
"""

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
_D = -121665 * pow(121666, -1, P) % P
_SQRT_MINUS_ONE = pow(2, (P - 1) // 4, P)
_BITS_OF_L_AFTER_FIRST = tuple(bit == "1" for bit in f"{L:b}"[1:])


def is_sound_point(encoded: bytes) -> bool:
    """Whether these bytes are the canonical encoding of a point whose order is exactly L."""
    if len(encoded) != 32:
        return False
    # The sign bit chooses between a point and its negative, which have the same order. It can only be
    # non-canonical where x is 0, and those two points, the identity and the one of order 2, are refused anyway.
    y = int.from_bytes(encoded, "little") & (2**255 - 1)
    x = _recover_x(y) if y < P else None
    return x is not None and x != 0 and _vanishes_times_l(x, y)


def _recover_x(y: int) -> int | None:
    u, v = (y * y - 1) % P, (_D * y * y + 1) % P
    root = u * v**3 * pow(u * v**7, (P - 5) // 8, P) % P
    return next((x for x in (root, root * _SQRT_MINUS_ONE % P) if (v * x * x - u) % P == 0), None)


def _vanishes_times_l(px: int, py: int) -> bool:
    """Double-and-add by section 5.1.4, whose formulas are complete, so points of small order need no special case.

    This is most of the cost of a receipt. So the steps are written in line, the addend's terms are computed once,
    and T = E * H is computed only where an addition needs it.
    """
    difference, total, cross = py - px, py + px, 2 * _D * px * py % P
    x, y, z = px, py, 1
    for bit in _BITS_OF_L_AFTER_FIRST:
        a, b = x * x, y * y
        e, g, h = -2 * x * y % P, (a - b) % P, (a + b) % P
        f = (2 * z * z + g) % P
        x, y, z = e * f % P, g * h % P, f * g % P
        if bit:
            a, b, c, d = (y - x) * difference % P, (y + x) * total % P, e * h * cross % P, 2 * z
            e, f, g, h = b - a, d - c, d + c, b + a
            x, y, z = e * f % P, g * h % P, f * g % P
    return x == 0 and y == z
