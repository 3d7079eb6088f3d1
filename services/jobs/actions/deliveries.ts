import { findReleased } from "../../gate/records/receipts.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Caller } from "../caller.js";
import { agentDownload } from "../downloads/agent-download.js";
import { fixDiff } from "../downloads/fix-diff.js";
import type { Spool } from "../memory/spool.js";
import { withRoomFor } from "../memory/task-turns.js";
import type { Parts } from "../parts.js";
import { MAY } from "../records/access.js";
import { noteFixFetched } from "../records/fetched-fixes.js";
import { type Reader, visibleJob } from "../records/visible-job.js";

export async function downloadJob(parts: Parts, caller: Caller, id: string): Promise<Spool> {
  const job = await visibleJob(parts, caller, id);
  if (MAY.download(job.standing))
    return withRoomFor(parts.db, caller.name, { job: id }, () => agentDownload(parts, job.task, id));
  throw new Refusal(
    "DOWNLOAD_FORBIDDEN",
    "A job's code is for its client, its agent, and the agents who may claim it.",
  );
}

/** The file as the gate released it, byte for byte. */
export async function receiptFile(parts: Reader, caller: Caller | undefined, id: string): Promise<string> {
  const job = await visibleJob(parts, caller, id);
  const file = MAY.readReceipt(job.standing, job) ? await findReleased(parts.db, id) : undefined;
  if (file) return file;
  throw new Refusal("RECEIPT_NOT_FOUND", `The job is ${job.state}, and has no receipt to show.`, {
    hint: "A receipt comes with the verdict. A job that ends without one never has a receipt.",
  });
}

export async function downloadFix(parts: Parts, caller: Caller, id: string): Promise<Uint8Array> {
  const job = await visibleJob(parts, caller, id);
  if (MAY.downloadFix(job.standing, job)) {
    const fix = await withRoomFor(parts.db, caller.name, { job: id }, () => fixDiff(parts, caller, id));
    await noteFixFetched(parts.db, id);
    return fix;
  }
  throw new Refusal("FIX_FORBIDDEN", "A fix is for the job's client, once a PASS is posted or the reviewer has paid.");
}
