import { formatTime } from "../../../verifier-js/format/scalars.js";
import { deniedOn } from "../../gate/steps/denied-on.js";
import { eraseTask } from "../../gate/steps/own-task.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { TaskSummary } from "../../wire/task.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { catchUp, type Follower } from "../life/catch-up.js";
import { cancelWork } from "../queue/request-work.js";
import { unfetchedFixes } from "../records/fetched-fixes.js";
import { ownTask } from "./own-task.js";
import { summaryOf, type TaskParts } from "./view-task.js";

export async function erase(
  parts: TaskParts & Follower,
  caller: Caller,
  id: string,
  discardFixes: boolean,
): Promise<TaskSummary> {
  const { db, gate } = parts;
  const task = await ownTask(db, caller, id);
  if (task.state !== "erased") {
    if (task.digest !== null && !discardFixes) await requireFixesFetched(parts, task.digest);
    await eraseTask(gate, contextOf(caller), task.id).catch(explain);
  }
  await cancelWork(db, { kind: "screen", id: task.id });
  return summaryOf(await ownTask(db, caller, id));
}

async function requireFixesFetched(parts: Follower, task: string): Promise<void> {
  // The gate goes by the ledger, where a job may just have ended.
  await catchUp(parts);
  const [job, ...others] = await unfetchedFixes(parts.db, task);
  if (job === undefined) return;
  const more = others.length > 0 ? `, and those of ${others.length} more` : "";
  throw new Refusal(
    "FIX_NOT_FETCHED",
    `Erasing would destroy a fix that was never downloaded: that of job ${job}${more}.`,
    {
      hint: "Get it with `fixbond job fix` first. To lose it, add --discard-fixes, or `discardFixes=true` in the API.",
    },
  );
}

function explain(error: unknown): never {
  const { taskLiveJobs: live, taskFundableUntil: until } = deniedOn(error);
  if (typeof live === "number") {
    const message = `The task cannot be erased while it has a live job, and it has ${live}.`;
    throw new Refusal("TASK_IN_USE", message, { hint: "Cancel the open jobs, and wait for the others to settle." });
  }
  if (typeof until !== "number") throw error;
  const message = `The task cannot be erased yet: terms for it can be funded until ${formatTime(new Date(until * 1000))}.`;
  throw new Refusal("TASK_IN_USE", message, { hint: "Wait until then, or fund that job and cancel it." });
}
