import { HostError } from "../../../sandbox/host-error.js";
import { NO_TREE } from "../../../verifier-js/format/service-members.js";
import type { Statement } from "../../../verifier-js/format/statement.js";
import { findReceipt } from "../../gate/records/receipts.js";
import type { Database } from "../../store/database.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { cleanDiff } from "../../verdict/task/authoring/clean-diff.js";
import type { Task } from "../../verdict/task/task.js";
import { treeDigest } from "../../verdict/tree/tree.js";

/** A job's patch as a clean diff, checked against the receipt: a later version might read the same patch otherwise. */
export async function treeThatRan(
  db: Database,
  job: string,
  task: Task,
  patch: Uint8Array,
): Promise<{ diff: Buffer; setAside: readonly string[] }> {
  // A verdict that was frozen because the gate never signed it may have no receipt here.
  const stored = await findReceipt(db, job);
  const named = stored ? (JSON.parse(stored.payload.toString()) as Statement).predicate.candidate.tree : NO_TREE;
  const { tree, setAside } = candidateOf(task, patch);
  // A patch that came too late for the receipt never ran, but a reviewer may still pay for it.
  if (named !== NO_TREE && named !== treeDigest(tree)) {
    const message = `The patch of job ${job} no longer gives the tree that its receipt names.`;
    throw new HostError("TREE_MISMATCH", message, "Run the version of fixbond that issued the receipt.");
  }
  return { diff: await cleanDiff(task.repo, tree), setAside };
}
