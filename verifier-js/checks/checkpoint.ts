import type { ListedKey } from "../format/key-list.js";
import { parseCheckpoint, type SignedCheckpoint } from "../journal/checkpoint.js";
import { cosignedAt, isSignedBy } from "../journal/signed-note.js";
import { Rejection } from "../rejection.js";
import { hasEnded } from "./signer.js";

type NamedKey = ListedKey & { readonly name: string };

/** A checkpoint, with the last of the listed journal keys that signed it. That key's status is not looked at. */
export function checkCheckpoint(text: string, keys: readonly ListedKey[]): SignedCheckpoint & { key: ListedKey } {
  const checkpoint = parseCheckpoint(text);
  if (!checkpoint) throw new Rejection("CHECKPOINT_MALFORMED", "The journal's checkpoint is malformed.");
  const key = noteKeys(keys, "journal").findLast(
    (one) => one.name === checkpoint.origin && isSignedBy(checkpoint.note, one),
  );
  if (!key) throw new Rejection("CHECKPOINT_SIGNATURE_INVALID", "No listed journal key signed the checkpoint.");
  return { ...checkpoint, key };
}

/** The listed witnesses that cosigned. A bad cosignature is no worse than none, since anyone can remove one. */
export function witnessesOf({ note }: SignedCheckpoint, keys: readonly ListedKey[], issuedAt: string): string[] {
  const standing = noteKeys(keys, "witness").filter((key) => key.status !== "compromised" && !hasEnded(key, issuedAt));
  return [...new Set(standing.filter((key) => cosignedAt(note, key) !== undefined).map(({ name }) => name))];
}

function noteKeys(keys: readonly ListedKey[], role: string): NamedKey[] {
  return keys.filter(
    (key): key is NamedKey => key.role === role && key.algorithm === "ed25519" && key.name !== undefined,
  );
}
