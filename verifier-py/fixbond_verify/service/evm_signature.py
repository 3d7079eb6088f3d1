"""Recovers who made a secp256k1 signature, under the rules that the escrow contract applies."""

from dataclasses import dataclass

from Crypto.PublicKey import ECC

from .eip712 import keccak256

N = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
_G = ECC.construct(curve="secp256k1", d=1).pointQ
_PREFIX_OF_R = {27: b"\2", 28: b"\3"}


@dataclass(frozen=True)
class Signer:
    compressed: bytes
    address: str


def recover_signer(digest: bytes, signature: bytes) -> Signer | None:
    r, s = int.from_bytes(signature[:32], "big"), int.from_bytes(signature[32:64], "big")
    if len(signature) != 65 or not (0 < r < N and 0 < s <= N // 2 and signature[64] in _PREFIX_OF_R):
        return None
    try:
        point_r = ECC.import_key(_PREFIX_OF_R[signature[64]] + signature[:32], curve_name="secp256k1").pointQ
    except ValueError:
        return None
    z, inverse = int.from_bytes(digest, "big"), pow(r, -1, N)
    point = point_r * (s * inverse % N) + _G * (-z * inverse % N)
    if point.is_point_at_infinity():
        return None
    x, y = (int(coordinate).to_bytes(32, "big") for coordinate in point.xy)
    return Signer(bytes([2 + y[-1] % 2]) + x, "0x" + keccak256(x + y)[-20:].hex())
