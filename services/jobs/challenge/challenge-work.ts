import type { Context } from "../../gate/actions/actions.js";
import { Denial } from "../../gate/denial.js";
import { findChallenge } from "../../gate/records/challenges.js";
import { findTask } from "../../gate/records/uploaded-tasks.js";
import { reportChallenge, startChallenge } from "../../gate/steps/challenge.js";
import { deniedOn } from "../../gate/steps/denied-on.js";
import type { ChallengeReport } from "../../gate/tasks/interfaces.js";
import type { Subject } from "../../gate/tasks/store/is-large.js";
import type { Database } from "../../store/database.js";
import { sandboxOfWorker } from "../fleet/admit-worker.js";
import { notify } from "../notifications.js";
import type { Parts } from "../parts.js";
import type { Material } from "../queue/material.js";
import { giveUpChallenge } from "./advance-pass.js";
import { CHALLENGE_CHANNEL } from "./settings.js";

type Needs = Pick<Parts, "db" | "gate" | "clock">;

/** Whose secrets a challenge opens. */
export async function secretsOfChallenge(db: Database, id: string): Promise<Subject> {
  const found = await findChallenge(db, id);
  return found?.job ? { job: found.job } : { upload: (found && (await findTask(db, found.task)))?.upload ?? "" };
}

/** Undefined if it is over, which it also is once the policy has said no: the next pass will ask again. */
export async function grantChallenge(
  { db, gate, clock }: Needs,
  context: Context,
  id: string,
): Promise<Material | undefined> {
  const challenge = await findChallenge(db, id);
  if (challenge?.result !== null) return undefined;
  try {
    return {
      kind: "challenge",
      ...(await startChallenge(gate, context, challenge, await sandboxOfWorker(db, context.actor))),
    };
  } catch (error) {
    if (!(error instanceof Denial && error.code === "RULES_BROKEN")) throw error;
    await giveUpChallenge(db, id, deniedOn(error).taskErased === true ? "TASK_ERASED" : "DENIED", clock());
    return undefined;
  }
}

export async function keepChallenge(
  { db, gate }: Needs,
  context: Context,
  { id, attempt }: { readonly id: string; readonly attempt: number },
  report: ChallengeReport,
): Promise<void> {
  const challenge = await findChallenge(db, id);
  if (!challenge) throw new Denial("ATTEMPT_UNKNOWN", "There is no such challenge.", "Ask for the work first.");
  await reportChallenge(gate, context, { ...challenge, attempt }, report);
  await notify(db, CHALLENGE_CHANNEL);
}
