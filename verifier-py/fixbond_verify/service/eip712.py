"""EIP-712 digests of flat structs."""

from dataclasses import dataclass

from Crypto.Hash import keccak

_DOMAIN = "EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"


def keccak256(data: bytes) -> bytes:
    return keccak.new(data=data, digest_bits=256).digest()


@dataclass(frozen=True)
class Domain:
    chain_id: int
    contract: str

    def digest(self, struct_type: str, *members: int | str) -> bytes:
        """A member is a number, or an address or 32 bytes in hex."""
        name, version = keccak256(b"fixbond").hex(), keccak256(b"1").hex()
        domain = _hash_struct(_DOMAIN, (name, version, self.chain_id, self.contract))
        return keccak256(b"\x19\x01" + domain + _hash_struct(struct_type, members))


def _hash_struct(struct_type: str, members: tuple[int | str, ...]) -> bytes:
    numbers = (int(member, 16) if isinstance(member, str) else member for member in members)
    return keccak256(keccak256(struct_type.encode()) + b"".join(number.to_bytes(32, "big") for number in numbers))
