"""Digests of secrets, against which a guess cannot be confirmed without the task's salt."""

import hmac


def salted_digest(salt: bytes, label: str, digest: str) -> str:
    return hmac.new(salt, f"{label}\0{digest}".encode(), "sha256").hexdigest()
