import fc from "fast-check";
import { expect, test } from "vitest";
import { makeStatement } from "../../services/signing/make-statement.js";
import type { Evidence, RunEvidence } from "../../services/verdict/evidence.js";
import { SEAL } from "../../vectors/generator/task.js";
import { checkStatement } from "../../verifier-js/checks/statement.js";
import { checkVerdict, REASONS } from "../../verifier-js/checks/verdict.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { judgementOf } from "./judgement.js";

// These come from the gate, and not from the evidence.
const SERVICE_REASONS = /^(SECOND_CHECK_|NO_ACCEPTABLE_PATCH)/;

// Uniform choices would nearly always stop at the first rules.
const mostly = <const T>(usual: T, ...others: T[]) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 5 }, { arbitrary: fc.constantFrom(...others), weight: 1 });

const entry = (id: string) =>
  fc.record({
    id: mostly(id, id, id, "h1", "unlisted"),
    outcome: mostly("passed", "failed", "skipped"),
    delegated: fc.nat(3),
    declined: mostly(false, true),
    doubted: mostly(false, true),
  });

const ids = ["h1", "h2", "r1", "p1"];

const run: fc.Arbitrary<RunEvidence> = fc.record({
  ending: mostly("completed", "crashed", "time_limit", "memory_limit", "sandbox_fault"),
  milliseconds: fc.nat(1000),
  tests: fc.tuple(...ids.map(entry)),
});

const goodControl: RunEvidence = {
  ending: "completed",
  milliseconds: 1,
  tests: ids.map((id) => ({ id, outcome: "passed", delegated: 0, declined: false, doubted: false })),
};

const evidence: fc.Arbitrary<Evidence> = fc.record({
  format: fc.constant(1),
  screening: mostly("proven", "unproven", "base_unstable", "not_admitted"),
  requiredRuns: fc.nat(2),
  limitMilliseconds: fc.constant(1000),
  tests: fc.record({
    hidden: mostly<string[]>(["h1"], ["h1", "h2"], []),
    regression: fc.subarray(["r1"]),
    inProcess: fc.subarray(["p1"]),
  }),
  runs: fc.oneof(
    fc.array(run, { maxLength: 3 }),
    run.map((same) => [same, same]),
  ),
  control: fc.oneof({ arbitrary: fc.constant(goodControl), weight: 4 }, run, fc.constant(null)),
  beliefs: mostly("fact", "noise").map((tag) => [{ claim: "tests_stable" as const, tag }]),
});

test("the verifier accepts whatever the verdict rules can decide, and they can decide every reason", () => {
  const seen = new Set<string>();
  const accepted = fc.property(evidence, fc.boolean(), (facts, resolved) => {
    const environment = resolved || facts.screening !== "not_admitted" ? SEAL.environment : null;
    const statement = makeStatement(judgementOf(facts, { seal: { ...SEAL, environment } }), new Date(2e12));
    checkVerdict(checkStatement(canonicalBytes(statement)).predicate);
    seen.add(statement.predicate.reason);
  });
  fc.assert(accepted, { seed: 1, numRuns: 6000 });
  expect(seen).toEqual(new Set(Object.keys(REASONS).filter((reason) => !SERVICE_REASONS.test(reason))));
});
