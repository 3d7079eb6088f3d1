"""DSSE envelopes with one signature."""

from dataclasses import dataclass

from .errors import RefusalError
from .field import Field
from .json_text import quote
from .strict_base64 import decode_base64


@dataclass(frozen=True)
class Envelope:
    payload_type: str
    payload: str
    key_id: str
    signature: str


@dataclass(frozen=True)
class Opened:
    payload: bytes
    message: bytes
    signature: bytes


def read_envelope(field: Field) -> Envelope:
    signature = field["signatures"].sole_element()
    # Nothing signs these two objects, so an extra member could pass for a signed claim.
    field.allow_only("payloadType", "payload", "signatures")
    signature.allow_only("keyid", "sig")
    return Envelope(
        payload_type=field["payloadType"].string(),
        payload=field["payload"].string(),
        key_id=signature["keyid"].digest(),
        signature=signature["sig"].string(),
    )


def open_envelope(envelope: Envelope, payload_type: str, what: str) -> Opened:
    """Decodes an envelope. Its signature is still to be checked."""
    if envelope.payload_type != payload_type:
        message = f"{what} has the type {quote(envelope.payload_type)}, not {quote(payload_type)}."
        raise RefusalError("PAYLOAD_TYPE_WRONG", message)
    payload = _decode_base64(envelope.payload, f"{what}'s payload")
    signature = _decode_base64(envelope.signature, f"{what}'s signature")
    kind = payload_type.encode()
    return Opened(payload, b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload), signature)


def _decode_base64(text: str, what: str) -> bytes:
    data = decode_base64(text)
    if data is None:
        raise RefusalError("BASE64_INVALID", f"{what} is not padded base64 in the standard alphabet.")
    return data
