import type { Definition } from "./definition.js";
import { facts } from "./facts.js";

/** Admitting a mistake in public. It uses the receipt key, and moves no money. */
export const ERRATUM_ACTIONS = {
  "erratum.sign": {
    class: "R3",
    roles: ["service", "operator"],
    // `job` and `receipt` are zeros where the erratum names none.
    parameters: { task: "digest", job: "digest", receipt: "digest", source: "source", erratum: "digest" },
    target: "task",
    facts: facts("taskSealed", "termsTask", "signedReceipt"),
  },
} as const satisfies Record<string, Definition>;
