import type { Definition } from "./definition.js";
import { facts } from "./facts.js";

const OWNERS = ["client", "operator"] as const;
const UNSEALED = facts("taskSealed", "taskErased");

/** A task's life, from its upload to its erasure. */
export const TASK_ACTIONS = {
  "task.create": {
    class: "R1",
    roles: OWNERS,
    // An id, where a digest of the upload would let a reader of the journal confirm a guess at the hidden tests.
    parameters: { upload: "name", bytes: "int", files: "int" },
    target: "upload",
    facts: facts("actorTasks", "actorActionsLastHour"),
  },
  "task.screen": {
    class: "R2",
    roles: ["worker"],
    parameters: { upload: "name" },
    target: "upload",
    facts: { ...UNSEALED, ...facts("screeningAttempts") },
  },
  "task.seal": {
    class: "R1",
    roles: ["worker"],
    parameters: { upload: "name", attempt: "int" },
    target: "upload",
    facts: { ...UNSEALED, ...facts("attemptWorker") },
  },
  "task.abandon": {
    class: "R1",
    roles: ["service"],
    parameters: { upload: "name" },
    target: "upload",
    facts: UNSEALED,
  },
  "task.approve": {
    class: "R1",
    roles: OWNERS,
    parameters: { task: "digest" },
    target: "task",
    facts: facts("taskOwner", "taskScreening", "taskErased"),
  },
  "task.show": {
    class: "R2",
    roles: OWNERS,
    // Without `files`, only the seal.
    parameters: { task: "digest", files: "bool" },
    target: "task",
    facts: facts("taskOwner"),
  },
  "hidden_tests.erase": {
    class: "R5",
    roles: OWNERS,
    // A digest, or an upload's id: one that was never screened has no digest.
    parameters: { task: "name" },
    target: "task",
    facts: facts("now", "taskOwner", "taskLiveJobs", "taskFundableUntil"),
  },
} as const satisfies Record<string, Definition>;
