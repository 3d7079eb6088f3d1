"""Every proof in every small tree, made by RFC 6962's own recursive definitions."""

import hashlib

import pytest
from fixbond_verify.merkle import Tree, leaf_hash

LEAVES = [leaf_hash(bytes([number])) for number in range(20)]


def split(leaves):
    return max(2**power for power in range(5) if 2**power < len(leaves))


def root(leaves):
    if len(leaves) == 1:
        return leaves[0]
    return hashlib.sha256(b"\1" + root(leaves[: split(leaves)]) + root(leaves[split(leaves) :])).digest()


def path(index, leaves):
    if len(leaves) == 1:
        return []
    k = split(leaves)
    if index < k:
        return [*path(index, leaves[:k]), root(leaves[k:])]
    return [*path(index - k, leaves[k:]), root(leaves[:k])]


def subproof(size, leaves, whole=True):
    if size == len(leaves):
        return [] if whole else [root(leaves)]
    k = split(leaves)
    if size <= k:
        return [*subproof(size, leaves[:k], whole), root(leaves[k:])]
    return [*subproof(size - k, leaves[k:], False), root(leaves[:k])]


def spoiled(proof):
    yield [*proof, bytes(32)]
    for at in range(len(proof)):
        yield proof[:at] + proof[at + 1 :]
        yield [*proof[:at], bytes(32), *proof[at + 1 :]]


@pytest.mark.parametrize("size", range(1, len(LEAVES) + 1))
def test_only_the_exact_proof_passes(size):
    leaves = LEAVES[:size]
    tree = Tree(size, root(leaves))
    for index, leaf in enumerate(leaves):
        inclusion, consistency = path(index, leaves), subproof(index + 1, leaves)
        older = Tree(index + 1, root(leaves[: index + 1]))
        assert [at for at in range(-1, size + 1) if tree.includes(at, leaf, inclusion)] == [index]
        assert not any(tree.includes(index, leaf, proof) for proof in spoiled(inclusion))
        assert tree.extends(older, consistency)
        assert not tree.extends(Tree(older.size, bytes(32)), consistency)
        assert not any(tree.extends(older, proof) for proof in spoiled(consistency))
