"""The root's signed list of working keys."""

from dataclasses import dataclass
from typing import Literal

from .envelope import Envelope, open_envelope
from .errors import RefusalError
from .field import Field
from .merkle import Tree
from .payload import parse_payload
from .public_key import PublicKey

Status = Literal["active", "retired", "compromised"]
_STATUSES: tuple[Status, ...] = ("active", "retired", "compromised")
_PAYLOAD_TYPE = "application/vnd.fixbond.keys.v1+json"


@dataclass(frozen=True)
class ListedKey:
    public: PublicKey
    role: str
    status: Status
    not_before: str
    not_after: str | None
    name: str | None
    last_good: Tree | None

    def ended_before(self, time: str) -> bool:
        return self.not_after is not None and self.not_after < time


@dataclass(frozen=True)
class KeyList:
    payload: bytes
    serial: int
    issued_at: str
    expires_at: str
    development: bool
    keys: dict[str, ListedKey]

    def with_role(self, role: str) -> list[ListedKey]:
        return [key for key in self.keys.values() if key.role == role]


def check_key_list(envelope: Envelope, root: PublicKey, what: str) -> KeyList:
    opened = open_envelope(envelope, _PAYLOAD_TYPE, what)
    if envelope.key_id != root.id:
        message = f"{what} names the root {envelope.key_id[:16]}, but the given root's id is {root.id[:16]}."
        raise RefusalError("ROOT_MISMATCH", message)
    if not root.signed(opened.message, opened.signature):
        raise RefusalError("KEY_LIST_SIGNATURE_INVALID", f"{what} is not what the root signed.")
    document = Field(parse_payload(opened.payload, what), "KEY_LIST_MALFORMED", what)
    keys: dict[str, ListedKey] = {}
    for entry in document["keys"].elements(1000):
        key = _read_key(entry)
        if key.public.id in keys:
            entry.refuse("repeats an earlier key")
        keys[key.public.id] = key
    return KeyList(
        payload=opened.payload,
        serial=document["serial"].count(),
        issued_at=document["issuedAt"].time(),
        expires_at=document["expiresAt"].time(),
        development=document["development"].boolean(),
        keys=keys,
    )


def check_succession(embedded: KeyList, prevailing: KeyList) -> None:
    if prevailing.serial < embedded.serial:
        message = f"The given key list has serial {prevailing.serial}, and the receipt's own has {embedded.serial}."
        raise RefusalError("KEY_LIST_OLDER", message)
    if prevailing.serial == embedded.serial and prevailing.payload != embedded.payload:
        raise RefusalError("KEY_LIST_CONFLICT", f"The root signed two different lists with serial {embedded.serial}.")


def _read_key(entry: Field) -> ListedKey:
    digits = entry["publicKey"].matching(r"([0-9a-f]{2}){1,4096}", "1 to 4,096 bytes in lower-case hex")
    key = ListedKey(
        public=PublicKey(entry["algorithm"].name(), bytes.fromhex(digits)),
        role=entry["role"].name(),
        status=entry["status"].one_of(_STATUSES),
        not_before=entry["notBefore"].time(),
        not_after=entry["notAfter"].or_null(Field.time),
        name=entry.optional("name", _read_note_name),
        last_good=entry.optional("lastGood", _read_tree),
    )
    if entry["id"].digest() != key.public.id:
        entry["id"].refuse("is not the id of that key")
    if key.status == "retired" and key.not_after is None:
        entry["notAfter"].refuse("is null, though the key is retired")
    return key


def _read_note_name(name: Field) -> str:
    return name.matching(r"[!-*,-~]{1,200}", "1 to 200 printable ASCII characters without a space or a plus")


def _read_tree(tree: Field) -> Tree:
    return Tree(tree["size"].count(), bytes.fromhex(tree["root"].digest()))
