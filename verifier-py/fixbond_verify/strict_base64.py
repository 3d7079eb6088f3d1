"""Base64 with one spelling for each value: the standard alphabet, padding, and no unused bit set."""

import base64


def decode_base64(text: str) -> bytes | None:
    try:
        data = base64.b64decode(text)
    except ValueError:
        return None
    return data if base64.b64encode(data).decode() == text else None
