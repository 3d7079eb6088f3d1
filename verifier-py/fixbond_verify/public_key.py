"""Public keys and their signatures, with the edge cases on which Ed25519 libraries differ ruled out first."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from .curve import L, is_sound_point
from .errors import RefusalError

_ROOT = re.compile(r"[ \t\r\n]*ed25519:([0-9a-f]{64})[ \t\r\n]*")


@dataclass(frozen=True)
class PublicKey:
    algorithm: str
    data: bytes

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(f"{self.algorithm}:{self.data.hex()}".encode()).hexdigest()

    @property
    def supported(self) -> bool:
        return self.algorithm == "ed25519"

    @cached_property
    def sound(self) -> bool:
        return self.supported and is_sound_point(self.data)

    def signed(self, message: bytes, signature: bytes) -> bool:
        r, s = signature[:32], int.from_bytes(signature[32:], "little")
        if not (self.sound and len(signature) == 64 and s < L and is_sound_point(r)):
            return False
        try:
            Ed25519PublicKey.from_public_bytes(self.data).verify(signature, message)
        except InvalidSignature:
            return False
        return True


def parse_root(text: str) -> PublicKey:
    # The text stays out of the messages, in case someone gave a secret key by mistake.
    match = _ROOT.fullmatch(text)
    if not match:
        raise RefusalError("ROOT_INVALID", 'The root is not "ed25519:" followed by 64 lower-case hex digits.')
    root = PublicKey("ed25519", bytes.fromhex(match[1]))
    if not root.sound:
        raise RefusalError("ROOT_INVALID", "The root is not a point of prime order on the curve. Is it mistyped?")
    return root
