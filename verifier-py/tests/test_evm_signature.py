import hashlib

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils
from fixbond_verify.service.evm_signature import N, recover_signer

DIGEST = hashlib.sha256(b"message").digest()


def public_point(secret):
    return ec.derive_private_key(secret, ec.SECP256K1()).public_key().public_numbers()


def packed(r, s, v):
    return r.to_bytes(32, "big") + s.to_bytes(32, "big") + bytes([v])


def signers(r, s, digest=DIGEST):
    return [signer for v in (27, 28) if (signer := recover_signer(digest, packed(r, s, v)))]


@pytest.mark.parametrize("digest", [DIGEST, bytes(32), b"\xff" * 32])
@pytest.mark.parametrize("secret", [1, 2, 3**150, N - 1])
def test_recovers_what_openssl_signed_only_with_a_low_s(secret, digest):
    key = ec.derive_private_key(secret, ec.SECP256K1())
    r, s = utils.decode_dss_signature(key.sign(digest, ec.ECDSA(utils.Prehashed(hashes.SHA256()))))
    compressed = key.public_key().public_bytes(serialization.Encoding.X962, serialization.PublicFormat.CompressedPoint)
    assert [signer.compressed for signer in signers(r, min(s, N - s), digest)].count(compressed) == 1
    assert signers(r, max(s, N - s), digest) == []


def test_the_point_at_infinity_is_no_signer():
    # R = G and s = z make sR - zG vanish, for the v that names G and not -G.
    assert len(signers(public_point(1).x, 5, (5).to_bytes(32, "big"))) == 1


def test_a_sum_of_two_equal_points_is_recovered():
    # R = G and z = -s make the signer 2sG / r.
    r = public_point(1).x
    signer = recover_signer((N - 5).to_bytes(32, "big"), packed(r, 5, 27))
    assert int.from_bytes(signer.compressed[1:], "big") == public_point(10 * pow(r, -1, N) % N).x


@pytest.mark.parametrize(
    "signature", [b"", packed(0, 1, 27), packed(1, 0, 27), packed(N, 1, 27), packed(5, 1, 27), packed(1, 1, 0)]
)
def test_values_out_of_range_or_off_the_curve_have_no_signer(signature):
    assert recover_signer(DIGEST, packed(1, 1, 27))
    assert recover_signer(DIGEST, signature) is None
