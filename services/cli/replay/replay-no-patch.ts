import { Refusal } from "../../verdict/diagnostic.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import type { Task } from "../../verdict/task/task.js";
import { printJson, printLines } from "../output.js";

/**
 * Replays a receipt for which nothing ran, and returns the exit status. A patch that the task refuses bears the receipt
 * out. One that applies refutes nothing: it may never have reached the service.
 */
export function replayNoPatch(task: Task, patch: Uint8Array, { json, root }: { json?: true; root?: string }): number {
  const refusal = refusalOf(task, patch);
  const signatureChecked = root !== undefined;
  if (json) {
    const found = refusal
      ? { result: "same", verdict: "FAIL", reason: "NO_ACCEPTABLE_PATCH" }
      : { result: "unsure", verdict: null, reason: null };
    printJson({ ...found, differences: [], signatureChecked, failures: [] });
  } else {
    printLines([
      refusal
        ? `Same result as the receipt: the patch is not acceptable. ${refusal.message} [${refusal.diagnostic.code}]`
        : "This host could not tell. The patch applies, but the receipt says that the service did not have it in time.",
      ...(signatureChecked ? [] : ["", "The receipt's signature was not checked. Add --root to check it."]),
    ]);
  }
  return refusal ? 0 : 2;
}

function refusalOf(task: Task, patch: Uint8Array): Refusal | undefined {
  try {
    candidateOf(task, patch);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
