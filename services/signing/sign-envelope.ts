import { HostError } from "../../sandbox/host-error.js";
import { formatPublicKey, keyId, signatureCheck } from "../../verifier-js/crypto/public-key.js";
import { encodeBase64 } from "../../verifier-js/encoding/base64.js";
import { type Envelope, preAuthEncoding } from "../../verifier-js/format/envelope.js";
import type { Signer } from "./signers/signer.js";

export async function signEnvelope(signer: Signer, payloadType: string, payload: Uint8Array): Promise<Envelope> {
  const message = preAuthEncoding(payloadType, payload);
  const signature = await signer.sign(message);
  if (!signatureCheck(signer.key)?.(signature, message)) {
    throw new HostError(
      "SIGNER_FAILED",
      `The signer's answer of ${signature.length} bytes is not a signature by ${formatPublicKey(signer.key)}.`,
      "A signing command must use that key, sign the message unhashed, and write the signature as raw bytes.",
    );
  }
  return {
    payloadType,
    payload: encodeBase64(payload),
    signatures: [{ keyid: keyId(signer.key), sig: encodeBase64(signature) }],
  };
}
