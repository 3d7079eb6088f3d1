import type { Definition } from "./definition.js";
import { facts } from "./facts.js";
import { ROLES } from "./value-types.js";

/** The actions on tasks and patches, which sign nothing and move no money. */
export const TASK_ACTIONS = {
  "job.read": { class: "R0", roles: ROLES, parameters: { job: "digest" }, target: "job", facts: {} },
  "task.create": {
    class: "R1",
    roles: ["client", "operator"],
    // An id, where a digest of the upload would let a reader of the journal confirm a guess at the hidden tests.
    parameters: { upload: "name", bytes: "int", files: "int" },
    target: "upload",
    facts: facts("actorTasks", "actorActionsLastHour"),
  },
  "patch.submit": {
    class: "R1",
    roles: ["agent"],
    parameters: { job: "digest", patch: "digest", bytes: "int" },
    target: "job",
    facts: facts(
      "now",
      "actorAddress",
      "jobState",
      "jobDeadline",
      "jobAgent",
      "jobPatch",
      "judgedSubmissions",
      "patchUploads",
      "receiptsIssued",
    ),
  },
  "candidate.run": {
    class: "R2",
    roles: ["worker", "service"],
    parameters: { job: "digest", patch: "digest" },
    target: "job",
    facts: facts(
      "now",
      "jobState",
      "jobDeadline",
      "jobPatch",
      "taskErased",
      "judgedSubmissions",
      "receiptsIssued",
      "runAttempts",
      "agentRunsLastHour",
    ),
  },
  "hidden_tests.show": {
    class: "R2",
    roles: ["reviewer"],
    parameters: { job: "digest", task: "digest" },
    target: "job",
    facts: facts("actorAddress", "jobState", "jobTask", "jobReviewer", "actorActionsLastHour"),
  },
  "hidden_tests.erase": {
    class: "R5",
    roles: ["client", "operator"],
    parameters: { task: "digest" },
    target: "task",
    facts: facts("now", "taskOwner", "taskErased", "taskLiveJobs", "taskFundableUntil"),
  },
} as const satisfies Record<string, Definition>;
