"""The format's error codes, and what the holder of a receipt can do about each."""

from typing import Literal

ErrorCode = Literal[
    "ROOT_INVALID",
    "INPUT_TOO_LARGE",
    "ENCODING_INVALID",
    "JSON_TOO_DEEP",
    "JSON_INVALID",
    "JSON_DUPLICATE_KEY",
    "RECEIPT_MALFORMED",
    "BASE64_INVALID",
    "PAYLOAD_TYPE_WRONG",
    "PAYLOAD_NOT_CANONICAL",
    "ROOT_MISMATCH",
    "KEY_LIST_SIGNATURE_INVALID",
    "KEY_LIST_MALFORMED",
    "KEY_LIST_OLDER",
    "KEY_LIST_CONFLICT",
    "KEY_UNKNOWN",
    "ALGORITHM_UNSUPPORTED",
    "KEY_INVALID",
    "SIGNATURE_INVALID",
    "KEY_COMPROMISED",
    "STATEMENT_UNSUPPORTED",
    "STATEMENT_MALFORMED",
    "KEY_ROLE_WRONG",
    "KEY_LIST_EXPIRED",
    "KEY_NOT_YET_VALID",
    "KEY_RETIRED",
    "KEY_EXPIRED",
    "TERMS_UNPROVEN",
    "TERMS_MALFORMED",
    "TERMS_CONTRADICT_TASK",
    "ISOLATION_TOO_WEAK",
    "JOURNAL_ENTRY_WRONG",
    "CHECKPOINT_MALFORMED",
    "CHECKPOINT_SIGNATURE_INVALID",
    "INCLUSION_INVALID",
    "SETTLEMENT_CONTRADICTS_RECEIPT",
    "SETTLEMENT_SIGNATURE_INVALID",
    "ATTACHMENT_UNEXPECTED",
    "REASON_UNKNOWN",
    "VERDICT_CONTRADICTS_REASON",
    "VERDICT_CONTRADICTS_FACTS",
    "PATCH_MISMATCH",
    "TASK_MISMATCH",
    "VERDICT_UNEXPECTED",
    "DECISION_MALFORMED",
    "DECISION_MISMATCH",
    "DECISION_SIGNATURE_INVALID",
    "ERRATA_MALFORMED",
    "ERRATA_INCOMPLETE",
    "ERRATUM_INVALID",
]

_ADVICE: dict[str, tuple[ErrorCode, ...]] = {
    "Use the line that the issuer's `fixbond keys root` prints, or a file that holds it.": ("ROOT_INVALID",),
    "Check that this is the right file, and get a fresh copy if it was edited or cut off.": (
        "INPUT_TOO_LARGE",
        "ENCODING_INVALID",
        "JSON_TOO_DEEP",
        "JSON_INVALID",
        "JSON_DUPLICATE_KEY",
        "RECEIPT_MALFORMED",
        "BASE64_INVALID",
        "PAYLOAD_TYPE_WRONG",
        "ATTACHMENT_UNEXPECTED",
        "TERMS_UNPROVEN",
        "DECISION_MALFORMED",
    ),
    "Check that the root is this issuer's. A different data folder has a different root.": ("ROOT_MISMATCH",),
    "Ask the issuer for the latest list from `fixbond keys export`.": ("KEY_LIST_MALFORMED", "KEY_LIST_OLDER"),
    "A later version of this verifier may be able to check it.": (
        "ALGORITHM_UNSUPPORTED",
        "STATEMENT_UNSUPPORTED",
        "REASON_UNKNOWN",
    ),
    "Use the very file that was submitted: even its line endings count.": ("PATCH_MISMATCH",),
    "Export the task from the data folder that issued the receipt, and change nothing in it.": ("TASK_MISMATCH",),
    "The receipt is authentic. Leave out the expected verdict to read it.": ("VERDICT_UNEXPECTED",),
    "The receipt is authentic. Use the decision that was made about this one.": ("DECISION_MISMATCH",),
    "Do not rely on this decision. If the reviewer is a contract wallet, only the chain can check it.": (
        "DECISION_SIGNATURE_INVALID",
    ),
    "Use the file that `fixbond errata export` writes, which is also at /v1/errata/download.": (
        "ERRATA_MALFORMED",
        "ERRATA_INCOMPLETE",
    ),
    "The receipt is authentic. Do not rely on this file of errata: get a fresh one.": ("ERRATUM_INVALID",),
    "Do not rely on this receipt, unless the issuer can prove it in the key's last good checkpoint.": (
        "KEY_COMPROMISED",
    ),
}
_HINTS = {code: hint for hint, codes in _ADVICE.items() for code in codes}


class RefusalError(Exception):
    """A check failed. The public functions turn this into a result."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.hint = _HINTS.get(code, "Do not rely on this receipt. Ask the issuer for a new one.")


class UnreadableError(Exception):
    """A named file or folder could not be read, so nothing was checked."""
