import { signsEnvelopes, type PublicKey, type SignatureCheck } from "../crypto/public-key.js";
import type { OpenedEnvelope } from "../format/envelope.js";
import type { KeyList, ListedKey } from "../format/key-list.js";
import { Rejection } from "../rejection.js";

/** Returns the listed key that signed the envelope. */
export function checkSignature(
  { keyId, signature, message }: OpenedEnvelope,
  { keys }: KeyList,
  checkOf: (key: PublicKey) => SignatureCheck | undefined,
): ListedKey {
  const key = keys.find(({ id }) => id === keyId);
  if (!key) throw new Rejection("KEY_UNKNOWN", "The receipt names a key that is not in the key list.");
  if (!signsEnvelopes(key.algorithm)) {
    throw new Rejection("ALGORITHM_UNSUPPORTED", `The receipt's key uses the algorithm ${key.algorithm}.`);
  }
  const verify = checkOf(key);
  if (!verify) throw new Rejection("KEY_INVALID", `The receipt's key is not a sound ${key.algorithm} key.`);
  if (!verify(signature, message)) {
    throw new Rejection("SIGNATURE_INVALID", "The receipt's content does not match its signature.");
  }
  // A thief can write any issue time, so no date saves such a receipt. Only the journal can, later on.
  if (key.status === "compromised" && !(key.role === "service" && key.lastGood)) {
    throw new Rejection("KEY_COMPROMISED", "The receipt's key was revoked as compromised.");
  }
  return key;
}

/** Requires that the key was allowed to say this at that time. No clock is read, so receipts do not expire. */
export function checkAuthority(key: ListedKey, embedded: KeyList, role: "service" | "local", issuedAt: string): void {
  if (key.role !== role) {
    throw new Rejection("KEY_ROLE_WRONG", `The receipt needs a ${role} key, but a ${key.role} key signed it.`);
  }
  const issued = `The receipt was issued at ${issuedAt}`;
  if (issuedAt > embedded.expiresAt) {
    throw new Rejection("KEY_LIST_EXPIRED", `${issued}, after its key list expired at ${embedded.expiresAt}.`);
  }
  if (issuedAt < key.notBefore) {
    throw new Rejection("KEY_NOT_YET_VALID", `${issued}, before its key became valid at ${key.notBefore}.`);
  }
  checkNotEnded(key, issuedAt);
}

export function hasEnded({ notAfter }: ListedKey, issuedAt: string): boolean {
  return notAfter !== null && issuedAt > notAfter;
}

export function checkNotEnded(key: ListedKey, issuedAt: string): void {
  if (!hasEnded(key, issuedAt)) return;
  const [code, ended] =
    key.status === "retired" ? (["KEY_RETIRED", "was retired"] as const) : (["KEY_EXPIRED", "expired"] as const);
  throw new Rejection(
    code,
    `The receipt was issued at ${issuedAt}, after its ${key.role} key ${ended} at ${key.notAfter}.`,
  );
}
