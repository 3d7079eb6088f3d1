import { checkCheckpoint } from "../../../verifier-js/checks/checkpoint.js";
import type { LastGood, ListedKey } from "../../../verifier-js/format/key-list.js";
import { Rejection } from "../../../verifier-js/rejection.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** The tree that a signed checkpoint names. Its signature only catches a slip: the root's word is what counts. */
export function lastGoodOf(checkpoint: string, keys: readonly ListedKey[]): LastGood {
  try {
    const { size, root } = checkCheckpoint(checkpoint, keys);
    return { size, root };
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    const hint = "Give a whole checkpoint of this service's journal, with its signatures, from before the theft.";
    throw new Refusal(error.code, error.message, { hint });
  }
}
