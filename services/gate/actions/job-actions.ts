import type { Definition } from "./definition.js";
import { facts } from "./facts.js";

const JOB = { parameters: { job: "digest" }, target: "job" } as const;
const CLOCK = facts("now", "jobState", "jobDeadline");

/** The actions on a job's patch and evidence, which sign nothing and move no money. */
export const JOB_ACTIONS = {
  "job.read": { class: "R0", roles: ["client", "agent", "reviewer", "operator", "service"], ...JOB, facts: {} },
  "claim.check": { class: "R1", roles: ["agent"], ...JOB, facts: facts("judgedSubmissions", "taskBeliefs") },
  "patch.submit": {
    class: "R1",
    roles: ["agent"],
    parameters: { job: "digest", patch: "digest", bytes: "int" },
    target: "job",
    facts: {
      ...CLOCK,
      ...facts("actorAddress", "jobAgent", "jobPatch", "judgedSubmissions", "patchUploads", "receiptsIssued"),
    },
  },
  "candidate.run": {
    class: "R2",
    roles: ["worker"],
    parameters: { job: "digest", sandbox: "isolation" },
    target: "job",
    facts: { ...CLOCK, ...facts("jobIsolation", "runsOver", "judgedSubmissions", "runAttempts", "agentRunsLastHour") },
  },
  "evidence.submit": {
    class: "R1",
    roles: ["worker"],
    parameters: { job: "digest", run: "int", sandbox: "isolation" },
    target: "job",
    facts: facts("jobIsolation", "runWorker", "runSandbox", "runReported", "receiptsIssued"),
  },
  "candidate.abandon": { class: "R1", roles: ["service"], ...JOB, facts: facts("jobState") },
  "hidden_tests.show": {
    class: "R2",
    roles: ["reviewer"],
    parameters: { job: "digest", task: "digest" },
    target: "job",
    facts: facts("actorAddress", "jobState", "jobTask", "jobReviewer", "termsSigned", "actorActionsLastHour"),
  },
  "fix.show": {
    class: "R2",
    roles: ["client"],
    ...JOB,
    facts: facts("actorAddress", "jobClient", "jobVerdict", "jobReceipt", "jobPaid", "signedReceipt", "termsSigned"),
  },
} as const satisfies Record<string, Definition>;
