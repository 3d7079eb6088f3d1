"""C2SP signed notes, with the signatures of a journal and the cosignatures of witnesses."""

import hashlib
import re
from dataclasses import dataclass
from typing import NoReturn

from ..errors import RefusalError
from ..json_text import MAX_SAFE_INTEGER
from ..public_key import PublicKey
from ..strict_base64 import decode_base64

# Unicode's White_Space above the control characters. Python's \s is another set.
_WHITE_SPACE = " \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_LINE = re.compile(f"\u2014 ([^+{_WHITE_SPACE}]+) (.+)")


@dataclass(frozen=True)
class Line:
    name: str
    key_id: bytes
    signature: bytes


@dataclass(frozen=True)
class Note:
    body: str
    lines: tuple[Line, ...]

    def signed_by(self, name: str, key: PublicKey) -> bool:
        signatures = self._signatures(name, b"\1", key)
        return bool(signatures) and all(key.signed(self.body.encode(), signature) for signature in signatures)

    def cosigned_by(self, name: str, key: PublicKey) -> bool:
        signatures = self._signatures(name, b"\4", key)
        return bool(signatures) and all(self._is_cosignature(key, signature) for signature in signatures)

    def _signatures(self, name: str, kind: bytes, key: PublicKey) -> list[bytes]:
        key_id = hashlib.sha256(name.encode() + b"\n" + kind + key.data).digest()[:4]
        return [line.signature for line in self.lines if (line.name, line.key_id) == (name, key_id)]

    def _is_cosignature(self, key: PublicKey, signature: bytes) -> bool:
        time = int.from_bytes(signature[:8], "big")
        message = f"cosignature/v1\ntime {time}\n{self.body}".encode()
        return time <= MAX_SAFE_INTEGER and key.signed(message, signature[8:])


def parse_note(text: str) -> Note:
    if re.search(r"[\x00-\x09\x0b-\x1f]", text) or not text.endswith("\n"):
        refuse_checkpoint("it has a control character, or no final line feed")
    body, blank, signatures = text.rpartition("\n\n")
    lines = signatures.split("\n")[:-1]
    if not blank or not 1 <= len(lines) <= 64:
        refuse_checkpoint("it does not end with an empty line and 1 to 64 signatures")
    return Note(body + "\n", tuple(map(_parse_line, lines)))


def refuse_checkpoint(problem: str) -> NoReturn:
    raise RefusalError("CHECKPOINT_MALFORMED", f"The checkpoint is malformed: {problem}.")


def _parse_line(line: str) -> Line:
    match = _LINE.fullmatch(line)
    data = decode_base64(match[2]) if match else None
    if match is None or data is None or len(data) < 5:
        refuse_checkpoint("a signature's line is not a dash, a name and at least 5 bytes in base64")
    return Line(match[1], data[:4], data[4:])
