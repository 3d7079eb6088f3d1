import { expect, it } from "vitest";
import type { SessionResult } from "../../services/verdict/runner/test-runner.js";
import { checkOnBase } from "../../services/verdict/screening/check-hidden.js";
import { Findings } from "../../services/verdict/screening/findings.js";

// Real runs are fresh each time, so no real test can be made to fail in exactly one of them.
function session(outcomes: Record<string, "passed" | "failed">): SessionResult {
  const clean = { delegated: 0, declined: false, doubted: false, remarks: [], message: "" };
  const tests = new Map(Object.entries(outcomes).map(([id, outcome]) => [id, { ...clean, id, outcome }]));
  return { tests, collected: new Map(), unloaded: new Map(), shared: clean } as unknown as SessionResult;
}

it.each([
  ["no hidden test fails every time", "passed", ["BASE_UNSTABLE"]],
  ["another does", "failed", ["HIDDEN_TEST_UNSTEADY_ON_BASE"]],
] as const)("reports a test that fails on the base only sometimes, when %s", async (_, other, codes) => {
  const round = (flaky: "passed" | "failed") => ({
    bridged: session({ "t::flaky": flaky, "t::other": other }),
    alone: undefined,
  });
  const findings = new Findings();
  const rounds = { base: [round("passed"), round("failed")], reference: [round("passed")] };
  const again = async () => round("failed").bridged;
  await checkOnBase(["t::flaky", "t::other"], rounds, { diagnose: again, judgeBase: again }, findings);
  expect(findings.list().map(({ code }) => code)).toEqual(codes);
});
