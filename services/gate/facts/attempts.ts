import { Denial } from "../denial.js";
import { findRun, type GrantedRun } from "../records/runs.js";
import type { Observation } from "./observe.js";

/** The attempt at screening that the action names. */
export async function attemptOf({ db, action: { parameters } }: Observation): Promise<{ worker: string }> {
  if (!("attempt" in parameters)) return neverGranted();
  const attempts = db.selectFrom("gate_screenings").select("worker").where("upload", "=", parameters.upload);
  return (await attempts.where("attempt", "=", `${parameters.attempt}`).executeTakeFirst()) ?? neverGranted();
}

/** The run that the action names. */
export async function runOf({ db, action }: Observation): Promise<GrantedRun> {
  return ("run" in action.parameters ? await findRun(db, action.parameters) : undefined) ?? neverGranted();
}

function neverGranted(): never {
  throw new Denial("ATTEMPT_UNKNOWN", "The gate has granted no such attempt.", "Ask for the work first.");
}
