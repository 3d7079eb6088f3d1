"""Verifies fixbond receipts offline, from nothing but the issuer's root public key."""

from .errata import Errata, Erratum
from .errors import ErrorCode, UnreadableError
from .exported_task import ExportedTask, read_task
from .result import Invalid, Result, Valid
from .service.check_terms import Service
from .service.decision import Decision
from .statement import Verdict
from .verifier import Verifier, verify_receipt

__version__ = "0.1.0"
__all__ = [
    "Decision",
    "Errata",
    "Erratum",
    "ErrorCode",
    "ExportedTask",
    "Invalid",
    "Result",
    "Service",
    "UnreadableError",
    "Valid",
    "Verdict",
    "Verifier",
    "read_task",
    "verify_receipt",
]
