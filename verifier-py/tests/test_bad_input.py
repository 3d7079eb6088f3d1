import json

import pytest
from conformance_vectors import RECEIPT, ROOT
from fixbond_verify import verify_receipt

MEBIBYTE = 1 << 20


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "bom"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_saving_a_receipt_another_way_changes_nothing(encoding, mark, newline):
    text = mark + json.dumps(json.loads(RECEIPT), indent=4, sort_keys=True).replace("\n", newline) + newline
    result = verify_receipt(text.encode(encoding), ROOT)
    assert result.valid
    assert result == verify_receipt(text, ROOT) == verify_receipt(RECEIPT, ROOT)


# Each fills the size limit with what makes a careless parser recurse, backtrack or take quadratic time.
HOSTILE = {
    "oversized": (b" " * (MEBIBYTE + 1), "INPUT_TOO_LARGE"),
    "oversized as UTF-8": ("é" * MEBIBYTE, "INPUT_TOO_LARGE"),
    "arrays": (b"[" * MEBIBYTE, "JSON_TOO_DEEP"),
    "objects": (b'{"":' * (MEBIBYTE // 4), "JSON_TOO_DEEP"),
    "depth hidden below zero": (b"]" * (MEBIBYTE // 2) + b"[" * (MEBIBYTE // 2), "JSON_INVALID"),
    "unclosed string": (b'"' + b'\\"' * (MEBIBYTE // 2 - 1), "JSON_INVALID"),
    "backslashes": (b'"' + b"\\" * (MEBIBYTE - 1), "JSON_INVALID"),
    "integer": (b"9" * MEBIBYTE, "RECEIPT_MALFORMED"),
    "exponent": (b"1e" + b"9" * (MEBIBYTE - 2), "RECEIPT_MALFORMED"),
    "names": (b"{" + b'"":0,' * (MEBIBYTE // 5 - 2) + b'"":0}', "JSON_DUPLICATE_KEY"),
    "lone surrogate in text": ('"\ud800"', "RECEIPT_MALFORMED"),
}


@pytest.mark.parametrize(("content", "code"), HOSTILE.values(), ids=HOSTILE)
def test_hostile_input_is_refused_as_a_receipt_and_as_a_key_list(content, code):
    assert verify_receipt(content, ROOT).code == code
    assert verify_receipt(RECEIPT, ROOT, keys=content).code == code.replace("RECEIPT", "KEY_LIST")


def test_a_message_repeats_nothing_that_a_terminal_would_act_on():
    name = "\x1b[2J\nAuthentic: PASS\u202e" + "x" * 5000
    message = verify_receipt(json.dumps({**json.loads(RECEIPT), name: 1}), ROOT).message
    assert message.isascii() and message.isprintable() and len(message) < 200
