import type { Definition } from "./definition.js";
import { facts } from "./facts.js";

const CHALLENGE = { challenge: "name", task: "digest", sandbox: "isolation" } as const;

/** A worker's part in the challenge pass. */
export const CHALLENGE_ACTIONS = {
  "challenge.run": {
    class: "R2",
    roles: ["worker"],
    parameters: CHALLENGE,
    target: "task",
    facts: facts("challengeOpen", "challengeAttempts", "jobIsolation", "taskErased"),
  },
  "challenge.report": {
    class: "R1",
    roles: ["worker"],
    parameters: { ...CHALLENGE, attempt: "int" },
    target: "task",
    facts: facts("challengeOpen", "attemptWorker", "runSandbox", "taskErased"),
  },
} as const satisfies Record<string, Definition>;
