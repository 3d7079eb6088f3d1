import fc from "fast-check";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { openSecondCheck } from "../../services/gate/second-check/open-second-check.js";
import type { SecondCheck } from "../../services/gate/second-check/second-check.js";
import { decide } from "../../services/verdict/decide.js";
import type { Evidence } from "../../services/verdict/evidence.js";
import { PASSING } from "../receipt/judgement.js";
import { caseNamed, readVector } from "../receipt/load-vectors.js";
import { anyEvidence } from "./any-evidence.js";
import { FAILING, proposalOf } from "./proposal.js";

let check: SecondCheck;
beforeAll(async () => void (check = await openSecondCheck({ home: inject("home"), env: {} })));
afterAll(() => check.close());

test("agrees with whatever the verdict rules decide, for every reason that evidence can give", async () => {
  const reasons = new Set<string>();
  const agrees = fc.asyncProperty(anyEvidence, async (evidence) => {
    const { verdict, reason } = decide(evidence);
    reasons.add(reason);
    const finding = await check.checkVerdict(proposalOf(evidence));
    expect(finding, finding.reason).toMatchObject({ opinion: "agree", verdict, answers: [{ channel: "evidence" }] });
  });
  await fc.assert(agrees, { seed: 4, numRuns: 2000 });
  expect(reasons.size).toBe(14);
});

test.each([
  ["verdict", "PASS"],
  ["reason", "CRASHED"],
  ["evidence", "0".repeat(64)],
  ["task.admitted", false],
  ["task.proven", false],
  ["counts.runs", 2],
  ["counts.delegatedComparisons", 1],
  ...["hidden", "regression", "inProcess"].flatMap((group) => [
    [`counts.${group}.total`, 77],
    [`counts.${group}.passed`, 77],
  ]),
] as [string, unknown][])("disagrees with another %s, and keeps its own verdict", async (path, value) => {
  const finding = await check.checkVerdict(proposalOf(FAILING, { [path]: value }));
  expect(finding).toMatchObject({ opinion: "disagree", verdict: "FAIL" });
  expect(finding.reason).toContain(`statement's ${path} is`);
});

test.each([
  ["another salt", { ...proposalOf(), salt: "1".repeat(64) }, "statement's evidence"],
  ["other evidence with equal counts", { ...proposalOf(), evidence: { ...PASSING, requiredRuns: 2 } }, "'s evidence"],
  ["a payload that is not canonical", { ...proposalOf(), payload: Buffer.from("{ }") }, "PAYLOAD_NOT_CANONICAL"],
  ["a PASS in no environment", proposalOf(PASSING, { environment: null }), "VERDICT_CONTRADICTS_FACTS"],
  ["malformed terms", proposalOf(PASSING, { terms: {} }), "TERMS_MALFORMED"],
  ["runs without a patch", { ...proposalOf(), patch: null }, "No acceptable patch"],
])("disagrees with %s", async (_, proposal, cause) => {
  expect(await check.checkVerdict(proposal)).toMatchObject({
    opinion: "disagree",
    reason: expect.stringContaining(cause),
  });
});

test("agrees with NO_ACCEPTABLE_PATCH only when there is no patch", async () => {
  const { envelope } = JSON.parse(readVector(caseNamed("service-pass").receipt).toString());
  const { terms, policy, payee } = JSON.parse(Buffer.from(envelope.payload, "base64").toString()).predicate;
  const proposal = proposalOf(
    { ...PASSING, requiredRuns: 0, runs: [] },
    {
      terms,
      policy,
      payee,
      worker: null,
      verdict: "FAIL",
      reason: "NO_ACCEPTABLE_PATCH",
      "candidate.tree": "0".repeat(64),
    },
  );
  expect(await check.checkVerdict({ ...proposal, patch: null })).toMatchObject({ opinion: "agree", verdict: "FAIL" });
  expect(await check.checkVerdict(proposal)).toMatchObject({ opinion: "disagree", verdict: "INCONCLUSIVE" });
});

test.each([
  ["a later format", { format: 2 }],
  ["an unknown tag", { beliefs: [{ claim: "test_stable", test: "secret", tag: "secret" }] }],
  ["no runs", { runs: undefined }],
  ["an unknown outcome", { control: { ...PASSING.runs[0], tests: [{ id: "secret", outcome: "secret" }] } }],
  ["an id with no canonical form", { tests: { ...PASSING.tests, hidden: ["secret\ud800"] } }],
  ["what JSON cannot hold", { requiredRuns: 3n }],
])("is unsure of evidence with %s, and names no test", async (_, changes) => {
  const finding = await check.checkVerdict({ ...proposalOf(), evidence: { ...PASSING, ...changes } as Evidence });
  expect(finding).toMatchObject({ opinion: "unsure", verdict: "NONE" });
  expect(JSON.stringify(finding)).not.toContain("secret");
});

test("takes evidence of 10,000 tests", async () => {
  const hidden = Array.from({ length: 10_000 }, (_, n) => `tests/test_all.py::test_one[${n}]`);
  const run = { ...PASSING.runs[0]!, tests: hidden.map((id) => ({ ...PASSING.runs[0]!.tests[0]!, id })) };
  const evidence = { ...PASSING, tests: { ...PASSING.tests, hidden }, runs: [run, run, run] };
  expect(await check.checkVerdict(proposalOf(evidence))).toMatchObject({ opinion: "agree", verdict: "PASS" });
});

test("gives each of many overlapping questions its own answer", async () => {
  const evidences = Array.from({ length: 30 }, (_, n) => (n % 3 === 0 ? FAILING : PASSING));
  const findings = await Promise.all(evidences.map((evidence) => check.checkVerdict(proposalOf(evidence))));
  expect(findings.map(({ verdict }) => verdict)).toEqual(evidences.map((evidence) => decide(evidence).verdict));
});
