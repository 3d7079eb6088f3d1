import { sha256Hex } from "../crypto/sha256-hex.js";
import type { FileContent } from "../encoding/read-json-file.js";
import type { Statement, Verdict } from "../format/statement.js";
import { Rejection } from "../rejection.js";
import { checkTask, type ExportedTask } from "./task.js";

/** What the caller believes the receipt to be about. Each is checked if it is given. */
export interface Expectations {
  /** The patch as it was submitted. */
  readonly patch?: Uint8Array | undefined;
  readonly task?: ExportedTask | undefined;
  readonly expect?: Verdict | undefined;
  /** A reviewer's signed decision, which must be about this receipt. */
  readonly decision?: FileContent | undefined;
  /** Signed errata, all of which must be authentic. */
  readonly errata?: FileContent | undefined;
}

export function checkExpectations({ subject, predicate }: Statement, { patch, task, expect }: Expectations): void {
  if (patch !== undefined && sha256Hex(patch) !== subject[0].digest.sha256) {
    throw new Rejection("PATCH_MISMATCH", "The receipt is about another patch.");
  }
  if (task !== undefined) checkTask(task, predicate);
  if (expect !== undefined && expect !== predicate.verdict) {
    const message = `The verdict is ${predicate.verdict} (${predicate.reason}), not ${expect}.`;
    throw new Rejection("VERDICT_UNEXPECTED", message);
  }
}
