import { utf8ToBytes } from "@noble/hashes/utils.js";
import type { JournalProof } from "../format/journal-proof.js";
import type { ListedKey } from "../format/key-list.js";
import { type JournalEntry, parseEntry } from "../journal/entry.js";
import { leafHash, type TreeHead, verifyInclusion } from "../journal/merkle.js";
import { Rejection } from "../rejection.js";
import type { ServiceFacts } from "../result.js";
import { checkCheckpoint, witnessesOf } from "./checkpoint.js";

interface Signed {
  readonly kind: "receipt" | "erratum";
  readonly id: string;
  readonly policy: string;
  readonly issuedAt: string;
}

export interface Journalled {
  /** The journal key that signed the checkpoint. */
  readonly key: ListedKey;
  readonly facts: ServiceFacts["journal"];
  /** Whether any of the receipt's proofs shows its entry in the journal at another size. */
  readonly isIn: (tree: TreeHead) => boolean;
}

/** Requires that the gate allowed this receipt or erratum, and that the journal's key has committed to that decision. */
export function checkJournalProof(proof: JournalProof, signed: Signed, keys: readonly ListedKey[]): Journalled {
  const bytes = utf8ToBytes(proof.entry);
  const entry = parseEntry(bytes);
  if (!entry || !allows(entry, signed)) {
    throw new Rejection("JOURNAL_ENTRY_WRONG", "The journal's entry is not a decision to sign this receipt.");
  }
  const checkpoint = checkCheckpoint(proof.checkpoint, keys);
  const { origin, size, key } = checkpoint;
  const [leaf, { index }] = [leafHash(bytes), entry];
  if (!verifyInclusion(leaf, index, proof.inclusion, checkpoint)) {
    throw new Rejection("INCLUSION_INVALID", "The journal's proof does not match its checkpoint.");
  }
  const paths = [proof.inclusion, ...(proof.lastGoodProofs ?? [])];
  return {
    key,
    facts: { origin, index, size, key: key.id, witnesses: witnessesOf(checkpoint, keys, signed.issuedAt) },
    isIn: (tree) => paths.some((path) => verifyInclusion(leaf, index, path, tree)),
  };
}

function allows(entry: JournalEntry, { kind, id, policy }: Signed): boolean {
  const { action_type: action, decision, parameters, policy_version: version } = entry;
  return action === `${kind}.sign` && decision === "allow" && parameters[kind] === id && version === policy;
}
