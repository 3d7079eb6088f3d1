import { formatTime } from "../../../verifier-js/format/scalars.js";
import type { Job } from "../../escrow/job.js";

export type JobState = Pick<Job, "state" | "deadline" | "hold" | "outcome"> & { readonly job: string };

export function stateOf({ id, state, deadline, hold, outcome }: Job): JobState {
  return { job: id, state, deadline, hold, outcome };
}

export function describeState({ state, deadline, hold, outcome }: JobState): string {
  if (deadline === null) return `The job is settled: ${outcome}. Each party can withdraw its credit.`;
  const end = formatTime(new Date(deadline * 1000));
  if (state === "held") return `The job is held (${hold}). Its reviewer can decide until ${end}.`;
  return state === "judged" ? `The verdict can be disputed until ${end}.` : `The job is ${state} until ${end}.`;
}
