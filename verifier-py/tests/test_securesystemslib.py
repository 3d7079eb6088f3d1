"""The reference implementation of DSSE reads our envelopes as they are."""

import base64
import json

import pytest
from conformance_vectors import RECEIPT, ROOT
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import SSlibKey


@pytest.fixture(params=["envelope", "keyList"])
def signed(request):
    file = json.loads(RECEIPT)
    envelope = file[request.param]
    key_id = envelope["signatures"][0]["keyid"]
    listed = {key["id"]: key["publicKey"] for key in json.loads(base64.b64decode(file["keyList"]["payload"]))["keys"]}
    public = listed[key_id] if request.param == "envelope" else ROOT.removeprefix("ed25519:")
    return Envelope.from_dict(envelope), SSlibKey(key_id, "ed25519", "ed25519", {"public": public})


def test_accepts_the_signature(signed):
    envelope, key = signed
    assert envelope.verify([key], 1) == {key.keyid: key}


def test_refuses_it_for_another_payload(signed):
    envelope, key = signed
    envelope.payload += b" "
    with pytest.raises(VerificationError):
        envelope.verify([key], 1)
