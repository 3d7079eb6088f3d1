import { HostError } from "../../../sandbox/host-error.js";
import type { Context } from "../../gate/actions/actions.js";
import { deniedOn } from "../../gate/steps/denied-on.js";
import { startRun } from "../../gate/steps/run-job.js";
import { startScreening } from "../../gate/steps/screen-upload.js";
import { inChunks } from "../../verdict/memory/in-chunks.js";
import type { Lease } from "../../wire/work.js";
import { grantChallenge, secretsOfChallenge } from "../challenge/challenge-work.js";
import { sandboxOfWorker } from "../fleet/admit-worker.js";
import { runStarted } from "../life/run-progress.js";
import { Spool } from "../memory/spool.js";
import { withRoomFor } from "../memory/task-turns.js";
import type { Parts } from "../parts.js";
import { finishWork, type QueueParts } from "./finish-work.js";
import { countAttempt, endLease, type LeaseSettings, renewLease } from "./leases.js";
import { encodeMaterial, type Material } from "./material.js";

/** A job never returns from these to wait for a run. */
const PAST_RUNNING: readonly unknown[] = ["judged", "held", "settled"];

const CHUNK_BYTES = 256 * 1024;

/** Starts an attempt for the worker that holds the lease. Empty if it does not, or if nothing is left to do. */
export async function handOut(
  parts: QueueParts & Pick<Parts, "home">,
  context: Context,
  lease: Lease,
  settings: LeaseSettings,
): Promise<Spool> {
  const { kind, id } = lease.work;
  const secrets =
    kind === "challenge" ? await secretsOfChallenge(parts.db, id) : kind === "run" ? { job: id } : { upload: id };
  return withRoomFor(parts.db, context.actor, secrets, async () => {
    const pieces = encodeMaterial(await materialFor(parts, context, lease, settings));
    return Spool.of(parts.home, inChunks(pieces, CHUNK_BYTES));
  });
}

async function materialFor(
  parts: QueueParts,
  context: Context,
  lease: Lease,
  settings: LeaseSettings,
): Promise<Material | undefined> {
  const held = { ...lease, worker: context.actor };
  if ((await renewLease(parts.db, held, settings)) !== "held") return undefined;
  let material: Material | undefined;
  try {
    material = await startAttempt(parts, context, lease);
  } catch (error) {
    if (!PAST_RUNNING.includes(deniedOn(error).jobState)) {
      // A task that cannot be read stays so, unlike a chain that is out of reach.
      if (error instanceof HostError && error.code === "TASK_DAMAGED") await countAttempt(parts.db, lease);
      await endLease(parts.db, held, "failed", settings);
      throw error;
    }
  }
  if (!material) return void (await finishWork(parts, lease.work));
  await countAttempt(parts.db, lease);
  // The job's own duties find out anyway.
  if (material.kind === "run") await runStarted(parts, lease.work.id).catch(() => undefined);
  return material;
}

async function startAttempt(parts: QueueParts, context: Context, { work }: Lease): Promise<Material | undefined> {
  const { db, gate } = parts;
  if (work.kind === "challenge") return grantChallenge(parts, context, work.id);
  if (work.kind === "screen") {
    const started = await startScreening(gate, context, work.id);
    return started && { kind: "screen", attempt: started.attempt, task: started.task };
  }
  const started = await startRun(gate, context, work.id, await sandboxOfWorker(db, context.actor));
  return started && { kind: "run", attempt: started.run, sealed: started.sealed, patch: started.patch };
}
