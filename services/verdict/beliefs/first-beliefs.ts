import type { Seal } from "../screening/seal.js";
import type { Observation, TaskClaim } from "./belief.js";

const SCREENED = { source: "screening", stance: "agrees" } as const;

/** What is believed of a task as it is sealed. Nothing, if it is not admitted. */
export function firstBeliefs({ admitted, files, tests }: Seal): (TaskClaim & Observation)[] {
  if (!admitted) return [];
  if (files.reference === null) {
    return [
      { claim: "tests_catch_bug", source: "client", stance: "agrees" },
      { claim: "base_fails", ...SCREENED },
      { claim: "tests_stable", ...SCREENED },
    ];
  }
  return [
    { claim: "tests_catch_bug", ...SCREENED },
    { claim: "tests_stable", ...SCREENED },
    ...tests.hidden.map((test) => ({ claim: "test_stable" as const, test, ...SCREENED })),
  ];
}
