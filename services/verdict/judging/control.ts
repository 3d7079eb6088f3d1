import type { Seal } from "../screening/seal.js";
import type { Task } from "../task/task.js";
import { candidateOf } from "./candidate.js";
import type { TrialRequest } from "./run-trial.js";

/** The trial that is known to pass: the reference, or without one the base and its own tests. */
export function controlOf(task: Task, seal: Seal): TrialRequest {
  return task.reference
    ? { ...seal, code: candidateOf(task, task.reference).tree }
    : { ...seal, code: task.repo, tests: { ...seal.tests, hidden: [] } };
}
