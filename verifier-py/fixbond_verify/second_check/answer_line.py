"""The protocol: a question is one line of JSON, and so is its answer, which repeats the question's serial."""

import base64
import json
from dataclasses import asdict

from ..errors import RefusalError
from ..field import Field
from ..json_text import Json, parse_unlimited
from .answer import Answer
from .check_proposal import check_proposal
from .check_signed import check_receipt, check_signature
from .evidence import read_evidence


def answer_line(line: bytes) -> str:
    serial: Json = None
    try:
        question = Field(parse_unlimited(line.decode(), "The question")[0], "JSON_INVALID", "The question")
        serial = question["serial"].count()
        answer = _answer(question)
    except RefusalError as refusal:
        answer = Answer("unsure", str(refusal))
    except Exception as error:
        # An exception's own words could quote the evidence.
        answer = Answer("unsure", f"The verifier could not answer: {type(error).__name__}.")
    return json.dumps({"serial": serial, **asdict(answer)})


def _answer(question: Field) -> Answer:
    kind = question["kind"].one_of(("ready", "evidence", "signature", "receipt"))
    if kind == "ready":
        return Answer("agree", "The verifier is running.")
    if kind == "evidence":
        evidence, salt = read_evidence(question["evidence"]), bytes.fromhex(question["salt"].digest())
        return check_proposal(_bytes(question["payload"]), evidence, salt, has_patch=question["hasPatch"].boolean())
    check = check_signature if kind == "signature" else check_receipt
    return check(_bytes(question["file"]), question["root"].string(), question["id"].digest())


def _bytes(field: Field) -> bytes:
    return base64.b64decode(field.string(), validate=True)
