import { checkCheckpoint } from "../../../verifier-js/checks/checkpoint.js";
import type { ListedKey } from "../../../verifier-js/format/key-list.js";
import { EMPTY_ROOT, type TreeHead } from "../../../verifier-js/journal/merkle.js";
import { cosignedAt } from "../../../verifier-js/journal/signed-note.js";
import { Rejection } from "../../../verifier-js/rejection.js";
import { Finding } from "./finding.js";

interface TrustedHeads extends TreeHead {
  readonly origin: string;
  readonly heads: readonly TreeHead[];
  readonly checkedAgainst: readonly number[];
  readonly witnesses: readonly { name: string; size: number | null }[];
}

/** The tree heads that an export must match, and the largest, which it must reach. */
export function trustedHeads(
  embedded: readonly string[],
  given: readonly string[],
  keys: readonly ListedKey[],
): TrustedHeads {
  // Of two keys that signed one checkpoint, the last counts, so stolen ones go first.
  const ordered = keys.toSorted((a, b) => Number(b.status === "compromised") - Number(a.status === "compromised"));
  const own = given.map((text) => checkCheckpoint(text, ordered));
  const all = [...embedded.map((text) => checkCheckpoint(text, ordered)), ...own];
  const origin = all[0]?.origin ?? "";
  const foreign = all.find((one) => one.origin !== origin);
  if (foreign) throw new Finding("CHECKPOINT_FOREIGN", `A checkpoint is of ${foreign.origin}, not of ${origin}.`);

  // The root itself signed these. They tie what a stolen key signed to the history from before the theft.
  const lastGood = keys.flatMap((key) => key.lastGood ?? []);
  const reach = Math.max(...all.map(({ size }) => size));
  const stands = ({ key, size }: (typeof all)[number]): boolean =>
    key.status !== "compromised" ||
    (key.lastGood !== undefined && size <= key.lastGood.size && key.lastGood.size <= reach);
  if (!own.every(stands)) {
    throw new Rejection(
      "KEY_COMPROMISED",
      "The given checkpoint's key was stolen, and no last good checkpoint in this export covers it.",
    );
  }
  const standing = all.filter(stands);
  const heads = [{ size: 0, root: EMPTY_ROOT }, ...standing, ...lastGood.filter(({ size }) => size <= reach)];
  const { size, root } = heads.reduce((largest, head) => (head.size > largest.size ? head : largest));

  const witnesses = keys.flatMap(({ role, status, name, publicKey }) => {
    if (role !== "witness" || status === "compromised" || name === undefined) return [];
    const cosigned = standing.filter(({ note }) => cosignedAt(note, { name, publicKey }) !== undefined);
    return [{ name, size: cosigned.length === 0 ? null : Math.max(...cosigned.map((one) => one.size)) }];
  });
  return { origin, size, root, heads, checkedAgainst: own.map((one) => one.size), witnesses };
}
