"""A C2SP checkpoint, and the listed keys that signed it."""

import re
from dataclasses import dataclass

from ..errors import RefusalError
from ..json_text import MAX_SAFE_INTEGER, quote
from ..key_list import KeyList, ListedKey
from ..merkle import Tree
from ..strict_base64 import decode_base64
from .signed_note import Note, parse_note, refuse_checkpoint


@dataclass(frozen=True)
class Checkpoint:
    origin: str
    tree: Tree
    note: Note


def parse_checkpoint(text: str) -> Checkpoint:
    note = parse_note(text)
    lines = note.body.split("\n")[:-1]
    if len(lines) < 3 or "" in lines:
        refuse_checkpoint("its body has an empty line, or fewer than three")
    origin, size, root = lines[0], lines[1], decode_base64(lines[2])
    if not re.fullmatch(r"0|[1-9][0-9]{0,15}", size) or int(size) > MAX_SAFE_INTEGER:
        refuse_checkpoint("its size is not a plain number from 0 to 2^53 - 1")
    if root is None or len(root) != 32:
        refuse_checkpoint("its root is not 32 bytes in base64")
    return Checkpoint(origin, Tree(int(size), root), note)


def find_journal_key(checkpoint: Checkpoint, keys: KeyList) -> ListedKey:
    for key in reversed(keys.with_role("journal")):
        if key.name == checkpoint.origin and checkpoint.note.signed_by(checkpoint.origin, key.public):
            return key
    message = f"No listed journal key of {quote(checkpoint.origin)} signed the checkpoint."
    raise RefusalError("CHECKPOINT_SIGNATURE_INVALID", message)


def find_witnesses(checkpoint: Checkpoint, keys: KeyList, issued_at: str) -> tuple[str, ...]:
    usable = [k for k in keys.with_role("witness") if k.status != "compromised" and not k.ended_before(issued_at)]
    names = [key.name for key in usable if key.name and checkpoint.note.cosigned_by(key.name, key.public)]
    return tuple(dict.fromkeys(names))
