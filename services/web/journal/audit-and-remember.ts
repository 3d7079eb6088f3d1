import { Rejection } from "../../../verifier-js/rejection.js";
import type { Client } from "../../client/index.js";
import { Finding } from "../../journal/audit/finding.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { type Audit, auditJournal, type AuditOptions } from "./audit.js";
import { raiseAlarm, recallCheckpoint, type Remembered, rememberCheckpoint } from "./memory.js";

export interface Visit extends Audit {
  readonly before: Remembered | undefined;
  readonly kept: boolean;
}

/** An audit against the last visit's checkpoint. What it finds outlasts the visit; a lost connection does not. */
export async function auditAndRemember(api: Client, options: Omit<AuditOptions, "remembered">): Promise<Visit> {
  const before = recallCheckpoint();
  const audit = await auditJournal(api, { ...options, remembered: before }).catch((error: unknown) => {
    if (!(error instanceof Finding || error instanceof Rejection)) throw error;
    if (error instanceof Finding) raiseAlarm(error.message);
    const hint =
      error.code === "ROOT_MISMATCH"
        ? "Check that the pinned root is this operator's."
        : "Do not rely on this journal, and tell its operator and its witnesses.";
    throw new Refusal(error.code, `The journal fails its audit. ${error.message}`, { hint });
  });
  if (before && before.rootKey !== options.root) raiseAlarm(`The root key has changed. It was ${before.rootKey}.`);
  const {
    head: { size, root },
    notes,
  } = audit;
  const kept = rememberCheckpoint({
    rootKey: options.root,
    size,
    root,
    notes: [...notes],
    at: new Date().toISOString(),
  });
  return { ...audit, before, kept };
}
