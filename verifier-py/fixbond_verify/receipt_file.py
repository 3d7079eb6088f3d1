"""The unsigned wrapper around a receipt's two envelopes."""

from dataclasses import dataclass

from .envelope import Envelope, read_envelope
from .field import Field
from .json_file import read_json_file
from .json_text import Json

_ATTACHMENTS = ("journal", "settlement")


@dataclass(frozen=True)
class ReceiptFile:
    envelope: Envelope
    key_list: Envelope
    attachments: dict[str, Json]


def read_receipt_file(content: bytes | str) -> ReceiptFile:
    file = Field(read_json_file(content, "The receipt"), "RECEIPT_MALFORMED", "The receipt")
    envelope, key_list = read_envelope(file["envelope"]), read_envelope(file["keyList"])
    file.allow_only("envelope", "keyList", *_ATTACHMENTS)
    attachments: dict[str, Json] = {name: file[name].members() for name in _ATTACHMENTS if name in file.members()}
    return ReceiptFile(envelope, key_list, attachments)
