"""Other projects' vectors, which are kept beside the checkout and are not part of it."""

import base64
import json
from pathlib import Path

import pytest
from fixbond_verify.canonical import canonicalize
from fixbond_verify.envelope import Envelope, open_envelope
from fixbond_verify.json_file import read_json_file
from fixbond_verify.merkle import Tree
from fixbond_verify.public_key import PublicKey
from fixbond_verify.service.signed_note import parse_note

PUBLIC = Path(__file__).parents[3] / "shared/vectors"
pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public vectors are not beside this checkout")


@pytest.mark.parametrize("name", ["arrays", "french", "structures", "unicode", "values", "weird"])
def test_rfc_8785(name):
    value = read_json_file((PUBLIC / f"jcs/input/{name}.json").read_bytes(), name)
    assert canonicalize(value) == (PUBLIC / f"jcs/output/{name}.json").read_bytes()


def test_ed25519():
    lines = (PUBLIC / "ed25519/sign.input.subset.txt").read_text().split()
    assert lines
    for line in lines:
        _, public, message, signed, _ = map(bytes.fromhex, line.split(":"))
        key = PublicKey("ed25519", public)
        assert key.signed(message, signed[:64])
        assert not key.signed(message + b"\0", signed[:64])


def test_dsse():
    vector = json.loads((PUBLIC / "dsse/hello-world.json").read_bytes())
    kind, payload = vector["envelope"]["payloadType"], vector["envelope"]["payload"]
    signature = vector["envelope"]["signatures"][0]["sig"]
    opened = open_envelope(Envelope(kind, payload, "", signature), vector["payloadType"], "The vector")
    assert (opened.payload.decode(), opened.message.decode()) == (vector["body"], vector["pae"])
    assert opened.signature == base64.b64decode(signature)


def test_rfc_6962_inclusion():
    paths = sorted((PUBLIC / "rfc6962-merkle/inclusion").rglob("*.json"))
    assert len(paths) == 98
    for path in paths:
        vector = json.loads(path.read_bytes())
        root, leaf, *proof = map(base64.b64decode, [vector["root"], vector["leafHash"], *(vector["proof"] or [])])
        assert Tree(vector["treeSize"], root).includes(vector["leafIdx"], leaf, proof) != vector["wantErr"], path


def test_rfc_6962_consistency():
    paths = sorted((PUBLIC / "rfc6962-merkle/consistency").rglob("*.json"))
    assert len(paths) == 98
    for path in paths:
        vector = json.loads(path.read_bytes())
        old, new, *proof = map(base64.b64decode, [vector["root1"], vector["root2"], *(vector["proof"] or [])])
        # This one vector expects roots of 12 bytes to be accepted.
        refused = vector["wantErr"] or path.stem == "sizes-are-equal-one-and-proof-is-empty"
        assert Tree(vector["size2"], new).extends(Tree(vector["size1"], old), proof) != refused, path


def test_signed_note():
    name, _, encoded = (PUBLIC / "signed-note/example.vkey").read_text().strip().split("+", 2)
    key, text = PublicKey("ed25519", base64.b64decode(encoded)[1:]), (PUBLIC / "signed-note/example.note").read_bytes()
    assert parse_note(text.decode()).signed_by(name, key)
    assert not parse_note(text.decode()).cosigned_by(name, key)
    assert not parse_note("Not " + text.decode()).signed_by(name, key)
