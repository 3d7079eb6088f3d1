import type { z } from "zod";
import { EscrowRefusal } from "../../escrow/refusals.js";
import { Denial } from "../../gate/denial.js";
import type { PatchNotes } from "../../gate/records/patches.js";
import { uploadPatch } from "../../gate/steps/judge-job.js";
import { LARGE_BYTES } from "../../gate/tasks/store/is-large.js";
import { checkPatchSize } from "../../verdict/patch/limits.js";
import { sha256 } from "../../verdict/tree/tree.js";
import type { submission } from "../../wire/job.js";
import { walletOf } from "../accounts/wallet-of.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import type { Follower } from "../life/catch-up.js";
import { patchArrived } from "../life/run-progress.js";
import { inLargeTurn, withRoomFor } from "../memory/task-turns.js";
import type { Parts } from "../parts.js";
import type { VisibleJob } from "../records/visible-job.js";
import { explainUsedUp } from "./explain-used-up.js";
import { callFor, currentJob } from "./ledger-calls.js";

/** Stores a patch if it applies, and in shadow mode then commits its digest. The same patch again changes nothing. */
export async function submitPatch(
  parts: Follower & Pick<Parts, "gate">,
  caller: Caller,
  id: string,
  content: Uint8Array,
): Promise<z.input<typeof submission>> {
  checkPatchSize(content.length);
  const [agent, patch] = [walletOf(caller), sha256(content)];
  const job = await currentJob(parts, caller, id);
  requireClaim(job, patch);
  // Another patch, sent at the same time, may be committed before this one is stored, or after.
  const explain = async (error: unknown): Promise<never> => {
    if (error instanceof Denial || error instanceof EscrowRefusal)
      requireClaim(await currentJob(parts, caller, id), patch);
    return explainUsedUp(error);
  };
  const context = { ...contextOf(caller), agent };
  const upload = (): Promise<PatchNotes> => uploadPatch(parts.gate, context, id, content);
  const uploading =
    content.length > LARGE_BYTES
      ? inLargeTurn(caller.name, upload)
      : withRoomFor(parts.db, caller.name, { job: id }, upload);
  const { repairs, setAside } = await uploading.catch(explain);

  const commits = parts.escrow.ledger.kind === "shadow" && job.patch === null;
  if (commits) await callFor(parts, caller, id, { type: "submit", job: job.terms, patch }).catch(explain);
  await patchArrived(parts, id);
  return { patch, repairs: [...repairs], setAside: [...setAside], committed: commits || job.patch === patch };
}

function requireClaim({ standing, state, patch: committed, deadline, now }: VisibleJob, patch: string): void {
  if (standing !== "agent") throw new EscrowRefusal("WRONG_CALLER", "the agent who has claimed the job");
  if (committed === patch) return;
  if (committed !== null) {
    const message = `A claim has one judged submission, and this one has committed the patch ${committed}.`;
    throw new Denial("ALREADY_SUBMITTED", message, "Only that very file is still taken, byte for byte.");
  }
  if (state !== "claimed") throw new EscrowRefusal("WRONG_STATE", state);
  if (deadline !== null && now >= deadline) throw new EscrowRefusal("TOO_LATE", deadline);
}
