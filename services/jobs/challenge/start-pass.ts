import { findTerms } from "../../gate/records/jobs.js";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { NewPass } from "../../wire/challenge.js";
import type { Caller } from "../caller.js";
import { staffedIsolation } from "../fleet/offered-isolation.js";
import { notify } from "../notifications.js";
import type { Parts } from "../parts.js";
import { ownTask, sealedDigest } from "../tasks/own-task.js";
import { CHALLENGE_CHANNEL, type PassSettings } from "./settings.js";
import type { Pass } from "./subjects.js";

/** Begins an operator's pass, and returns its id. Another attempt at the request finds the same pass. */
export async function startPass(
  { db, clock }: Pick<Parts, "db" | "clock">,
  caller: Caller,
  asked: NewPass,
  { challengeBudget }: PassSettings,
): Promise<string> {
  const scope = await scopeOf(db, caller, asked);
  if ((await staffedIsolation(db)).length === 0) {
    const hint = "Start `fixbond worker`, or give `fixbond serve` one with --workers 1.";
    throw new Refusal("NO_WORKER", "No worker is present, so nothing could be run.", { hint });
  }
  const pass = { id: caller.session, asked_by: caller.name, budget: asked.budget ?? challengeBudget, ...scope };
  await insertPass(db, { ...pass, started_at: clock() });
  return pass.id;
}

export async function insertPass(db: Database, pass: Omit<Pass, "position" | "ended_at" | "left_over">): Promise<void> {
  const insert = db.insertInto("challenge_passes").values(pass);
  await insert.onConflict((conflict) => conflict.doNothing()).execute();
  await notify(db, CHALLENGE_CHANNEL);
}

async function scopeOf(db: Database, caller: Caller, { task, job }: NewPass): Promise<Pick<Pass, "task" | "job">> {
  const signed = job === undefined ? undefined : await findTerms(db, job);
  if (job !== undefined && !signed) throw new Refusal("JOB_NOT_FOUND", "There is no such job.", { path: "job" });
  const named = signed?.task ?? task;
  if (named === undefined) return { task: null, job: null };
  const found = await ownTask(db, caller, named);
  const digest = sealedDigest(found);
  if (found.state === "admitted") return { task: digest, job: job ?? null };
  throw new Refusal("TASK_NOT_ADMITTED", "The task was not admitted, so nothing is believed of it.", { path: "task" });
}
