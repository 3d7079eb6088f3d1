// An issuer that will sign anything, so that mutations get past the signatures to the checks behind them.
import { createHash, createPrivateKey, createPublicKey, sign, type KeyObject } from "node:crypto";
import canonicalize from "canonicalize";

export const STATEMENT_TYPE = "application/vnd.in-toto+json";
export const LIST_TYPE = "application/vnd.fixbond.keys.v1+json";
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export interface Key {
  seed: Buffer;
  secret: KeyObject;
  hex: string;
  id: string;
}

export interface Envelope {
  payloadType: string;
  payload: string;
  signatures: [{ keyid: string; sig: string }];
}

export const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest("hex");
export const canonical = (value: unknown) => Buffer.from(canonicalize(value)!);

function keyNamed(name: string): Key {
  const seed = Buffer.from(sha256(`differential ${name}`), "hex");
  const secret = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
  const hex = createPublicKey(secret).export({ format: "der", type: "spki" }).subarray(-32).toString("hex");
  return { seed, secret, hex, id: sha256(`ed25519:${hex}`) };
}

export const ROOT = keyNamed("root");
export const LOCAL = keyNamed("local");
export const SERVICE = keyNamed("service");
export const STRANGER = keyNamed("stranger");

export function signedMessage(payloadType: string, payload: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `), payload]);
}

export function envelope(payloadType: string, payload: Buffer, key: Key): Envelope {
  const sig = sign(null, signedMessage(payloadType, payload), key.secret).toString("base64");
  return { payloadType, payload: payload.toString("base64"), signatures: [{ keyid: key.id, sig }] };
}

export const signList = (list: unknown) => envelope(LIST_TYPE, canonical(list), ROOT);

export function keyList() {
  const entry = (key: Key, role: string) => ({
    id: key.id,
    role,
    algorithm: "ed25519",
    publicKey: key.hex,
    status: "active",
    notBefore: "2001-01-01T00:00:00Z",
    notAfter: null as string | null,
  });
  return {
    serial: 5,
    issuedAt: "2001-01-01T00:00:00Z",
    expiresAt: "2999-01-01T00:00:00Z",
    development: false,
    keys: [entry(LOCAL, "local"), entry(SERVICE, "service")],
  };
}
