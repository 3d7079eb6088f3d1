// Stands in for the sandbox where a test needs outcomes that no real task gives on demand.
import type { Conditions } from "../../services/verdict/challenge/challenge-run.js";
import type { RunEvidence, TestEvidence } from "../../services/verdict/evidence.js";

export const TESTS = { hidden: ["t.py::test_quincebarrow"], regression: ["r.py::a", "r.py::b"], inProcess: [] };
export const [HIDDEN, OTHER] = [TESTS.hidden[0]!, TESTS.regression[0]!];

/** How a run differs from one in which all passes. Null is a test that did not load. */
export type Quirks = Partial<Omit<RunEvidence, "tests">> & { tests?: Record<string, Partial<TestEvidence> | null> };
/** `nth` counts the runs on that tree, from 0. */
export type Behaviour = (conditions: Conditions, nth: number) => Quirks | false;

export const failing = (id: string, more: Partial<TestEvidence> = {}): Quirks => ({
  tests: { [id]: { outcome: "failed", ...more } },
});

export function runWith({ tests = {}, ...rest }: Quirks = {}, hiddenOnly = false): RunEvidence {
  const clean = { outcome: "passed", delegated: 0, declined: false, doubted: false } as const;
  const ids = [...TESTS.hidden, ...(hiddenOnly ? [] : TESTS.regression)].filter((id) => tests[id] !== null);
  return { ending: "completed", milliseconds: 1000, tests: ids.map((id) => ({ id, ...clean, ...tests[id] })), ...rest };
}

/** Where the behaviour says nothing, the base fails its hidden test, and all else passes. */
export function runsOf(behaviour: Behaviour = () => false): (conditions: Conditions) => Promise<RunEvidence> {
  const counts = { base: 0, control: 0, candidate: 0 };
  return async (conditions) => {
    const { tree, arrangement } = conditions;
    const quirks = behaviour(conditions, counts[tree]++) || (tree === "base" ? failing(HIDDEN) : {});
    return runWith(quirks, arrangement === "hidden_only");
  };
}
