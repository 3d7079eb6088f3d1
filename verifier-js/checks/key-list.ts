import { keyId, parsePublicKey, signatureCheck, type SignatureCheck, signsEnvelopes } from "../crypto/public-key.js";
import { sha256Hex } from "../crypto/sha256-hex.js";
import { parseCanonical } from "../encoding/canonical-json.js";
import { type FileContent, readJsonFile } from "../encoding/read-json-file.js";
import { type Envelope, envelopeShape, openEnvelope } from "../format/envelope.js";
import { KEY_LIST_TYPE, type KeyList, keyListShape } from "../format/key-list.js";
import { requireShape } from "../format/shape.js";
import { Rejection } from "../rejection.js";

export interface Root {
  readonly id: string;
  readonly verify: SignatureCheck;
}

export interface CheckedList {
  readonly envelope: Envelope;
  /** SHA-256 of the payload. */
  readonly digest: string;
  readonly list: KeyList;
}

export function checkRoot(text: string): Root {
  const key = parsePublicKey(text);
  const verify = key && signsEnvelopes(key.algorithm) && signatureCheck(key);
  if (!key || !verify) throw new Rejection("ROOT_INVALID", "The root key is not a valid public key.");
  return { id: keyId(key), verify };
}

export function checkKeyList(envelope: Envelope, root: Root, what: string): CheckedList {
  const { keyId: signer, payload, signature, message } = openEnvelope(envelope, KEY_LIST_TYPE, what);
  if (signer !== root.id) throw new Rejection("ROOT_MISMATCH", `${what} comes from another root key.`);
  if (!root.verify(signature, message)) {
    throw new Rejection("KEY_LIST_SIGNATURE_INVALID", `${what} does not match the root key's signature.`);
  }
  const list = requireShape(keyListShape, parseCanonical(payload, what), "KEY_LIST_MALFORMED", what);
  const fault = faultIn(list);
  if (fault) throw new Rejection("KEY_LIST_MALFORMED", `${what} is malformed: ${fault}.`);
  return { envelope, digest: sha256Hex(payload), list };
}

export function checkKeyListFile(content: FileContent, root: Root, what: string): CheckedList {
  const envelope = requireShape(envelopeShape, readJsonFile(content, what), "KEY_LIST_MALFORMED", what);
  return checkKeyList(envelope, root, what);
}

/** Requires that the offered list is the known one, or a later one. */
export function checkSuccession(known: CheckedList, offered: CheckedList): void {
  const [before, after] = [known.list.serial, offered.list.serial];
  if (after < before) {
    throw new Rejection("KEY_LIST_OLDER", `The given key list has serial ${after}, but ${before} is already known.`);
  }
  if (after === before && offered.digest !== known.digest) {
    throw new Rejection("KEY_LIST_CONFLICT", `The root key signed two different key lists with serial ${after}.`);
  }
}

function faultIn({ keys }: KeyList): string | undefined {
  if (keys.some((key) => key.id !== keyId(key))) return "an id does not belong to its key";
  if (new Set(keys.map((key) => key.id)).size < keys.length) return "a key is listed twice";
  if (keys.some((key) => key.status === "retired" && key.notAfter === null)) return "a retired key has no end";
  return undefined;
}
