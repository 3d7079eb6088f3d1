"""The proof that the journal has the gate's decision to sign a receipt."""

from dataclasses import dataclass

from ..errors import RefusalError
from ..field import Field
from ..key_list import KeyList, ListedKey
from ..merkle import leaf_hash
from .checkpoint import find_journal_key, find_witnesses, parse_checkpoint
from .journal_entry import Allowed, check_entry

Path = tuple[bytes, ...]


@dataclass(frozen=True)
class JournalProof:
    entry: bytes
    inclusion: Path
    checkpoint: str
    last_good_proofs: tuple[Path, ...]


@dataclass(frozen=True)
class Journal:
    """What a proof showed."""

    origin: str
    index: int
    size: int
    key: ListedKey
    witnesses: tuple[str, ...]


def read_journal_proof(proof: Field) -> JournalProof:
    proof.allow_only("entry", "inclusion", "checkpoint", "lastGoodProofs")
    return JournalProof(
        entry=proof["entry"].text(65_536).encode(),
        inclusion=proof["inclusion"].digests(),
        checkpoint=proof["checkpoint"].text(65_536),
        last_good_proofs=proof.optional("lastGoodProofs", _read_paths) or (),
    )


def check_journal_proof(proof: JournalProof, allowed: Allowed, issued_at: str, keys: KeyList) -> Journal:
    index = check_entry(proof.entry, allowed)
    checkpoint = parse_checkpoint(proof.checkpoint)
    key, tree = find_journal_key(checkpoint, keys), checkpoint.tree
    if not tree.includes(index, leaf_hash(proof.entry), proof.inclusion):
        raise RefusalError("INCLUSION_INVALID", f"Entry {index} is not proven in the checkpoint of size {tree.size}.")
    return Journal(checkpoint.origin, index, tree.size, key, find_witnesses(checkpoint, keys, issued_at))


def check_older_than_theft(proof: JournalProof, index: int, stolen: ListedKey) -> None:
    tree, leaf = stolen.last_good, leaf_hash(proof.entry)
    if tree is None or not any(tree.includes(index, leaf, path) for path in (proof.inclusion, *proof.last_good_proofs)):
        name = f"The {stolen.role} key {stolen.public.id[:16]}"
        raise RefusalError("KEY_COMPROMISED", f"{name} was stolen, and the receipt is not proven older than that.")


def _read_paths(paths: Field) -> tuple[Path, ...]:
    if not paths.elements(8):
        paths.refuse("is empty")
    return tuple(path.digests() for path in paths.elements(8))
