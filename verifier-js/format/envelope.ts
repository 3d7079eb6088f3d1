import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { decodeBase64 } from "../encoding/base64.js";
import { Rejection } from "../rejection.js";
import { anyString, digest } from "./scalars.js";
import { closedObject, single, type TypeOf } from "./shape.js";

export const envelopeShape = closedObject({
  payloadType: anyString,
  payload: anyString,
  signatures: single(closedObject({ keyid: digest, sig: anyString })),
});

/** A DSSE envelope with one signature. */
export type Envelope = TypeOf<typeof envelopeShape>;

export interface OpenedEnvelope {
  readonly keyId: string;
  readonly payload: Uint8Array;
  readonly signature: Uint8Array;
  /** The bytes that the signature is over. */
  readonly message: Uint8Array;
}

/** DSSE's pre-authentication encoding, which binds the payload's type into the signature. */
export function preAuthEncoding(payloadType: string, payload: Uint8Array): Uint8Array {
  const header = `DSSEv1 ${utf8ToBytes(payloadType).length} ${payloadType} ${payload.length} `;
  return concatBytes(utf8ToBytes(header), payload);
}

/** Decodes an envelope. Nothing in the result is authentic yet. */
export function openEnvelope(envelope: Envelope, payloadType: string, what: string): OpenedEnvelope {
  if (envelope.payloadType !== payloadType) {
    throw new Rejection("PAYLOAD_TYPE_WRONG", `${what} does not have the payload type ${payloadType}.`);
  }
  const [{ keyid, sig }] = envelope.signatures;
  const payload = decodeBase64(envelope.payload);
  const signature = decodeBase64(sig);
  if (!payload || !signature) {
    const part = payload ? "signature" : "payload";
    throw new Rejection("BASE64_INVALID", `${what} has a ${part} that is not plain, padded base64.`);
  }
  return { keyId: keyid, payload, signature, message: preAuthEncoding(payloadType, payload) };
}
