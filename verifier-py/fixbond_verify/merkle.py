"""RFC 6962 audit paths and consistency proofs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass


def leaf_hash(leaf: bytes) -> bytes:
    return hashlib.sha256(b"\0" + leaf).digest()


@dataclass(frozen=True)
class Tree:
    size: int
    root: bytes

    def includes(self, index: int, leaf: bytes, path: Sequence[bytes]) -> bool:
        """Whether the path leads from this leaf's hash, at this index, to the root."""
        if not 0 <= index < self.size:
            return False
        sides = _sibling_is_left(index, self.size)
        if len(sides) != len(path) or any(len(node) != 32 for node in (leaf, *path)):
            return False
        node = leaf
        for is_left, sibling in zip(sides, path, strict=True):
            node = _parent(sibling, node) if is_left else _parent(node, sibling)
        return node == self.root

    def extends(self, older: "Tree", proof: Sequence[bytes]) -> bool:
        """Whether the proof shows that the older tree, which may not be empty, is a prefix of this one."""
        if not 0 < older.size <= self.size or any(len(node) != 32 for node in (older.root, *proof)):
            return False
        if older.size == self.size:
            return not proof and older.root == self.root
        # The proof is the audit path of the older tree's last full subtree, after that subtree's own hash. The hash
        # is left out when it is the older root.
        width = older.size & -older.size
        nodes = [older.root, *proof] if width == older.size else proof
        sides = _sibling_is_left(older.size - 1, self.size)[width.bit_length() - 1 :]
        if len(nodes) != len(sides) + 1:
            return False
        old = new = nodes[0]
        for is_left, sibling in zip(sides, nodes[1:], strict=True):
            old, new = (_parent(sibling, old), _parent(sibling, new)) if is_left else (old, _parent(new, sibling))
        return (old, new) == (older.root, self.root)


def _parent(left: bytes, right: bytes) -> bytes:
    return hashlib.sha256(b"\1" + left + right).digest()


def _sibling_is_left(index: int, size: int) -> list[bool]:
    """For each level from the leaf up. A tree splits at the largest power of two below its size (section 2.1.1)."""
    if size == 1:
        return []
    split = 1 << ((size - 1).bit_length() - 1)
    if index < split:
        return [*_sibling_is_left(index, split), False]
    return [*_sibling_is_left(index - split, size - split), True]
