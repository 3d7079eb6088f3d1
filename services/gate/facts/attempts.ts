import { Denial } from "../denial.js";
import { attemptsAt, findChallenge, type StoredChallenge } from "../records/challenges.js";
import { findRun, type GrantedRun } from "../records/runs.js";
import type { Observation } from "./observe.js";

/** The attempt at screening, or at a challenge, that the action names. */
export async function attemptOf(at: Observation): Promise<{ worker: string }> {
  const { db } = at;
  const { parameters } = at.action;
  if (!("attempt" in parameters)) return neverGranted();
  if ("challenge" in parameters) return challengeAttemptOf(at);
  const attempts = db.selectFrom("gate_screenings").select("worker").where("upload", "=", parameters.upload);
  return (await attempts.where("attempt", "=", `${parameters.attempt}`).executeTakeFirst()) ?? neverGranted();
}

/** The run that the action names. */
export async function runOf({ db, action }: Observation): Promise<GrantedRun> {
  return ("run" in action.parameters ? await findRun(db, action.parameters) : undefined) ?? neverGranted();
}

/** The challenge that the action names. The lock is that of the task which it names too, so the two must belong together. */
export async function challengeOf({ db, action: { parameters } }: Observation): Promise<StoredChallenge> {
  if (!("challenge" in parameters)) return neverGranted();
  const found = await findChallenge(db, parameters.challenge);
  return found?.task === parameters.task ? found : neverGranted();
}

export async function challengeAttemptOf(at: Observation): Promise<{ worker: string; sandbox: string }> {
  const { parameters } = at.action;
  const attempts = await attemptsAt(at.db, (await challengeOf(at)).id);
  return attempts.find(({ attempt }) => "attempt" in parameters && attempt === parameters.attempt) ?? neverGranted();
}

function neverGranted(): never {
  throw new Denial("ATTEMPT_UNKNOWN", "The gate has granted no such attempt.", "Ask for the work first.");
}
