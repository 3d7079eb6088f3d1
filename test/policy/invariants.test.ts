import { describe, expect, test } from "vitest";
import type { ActionType } from "../../services/gate/actions/actions.js";
import { parseAction, parseFacts } from "../../services/gate/actions/parse-action.js";
import { checkFile } from "../../services/gate/policy/check-file.js";
import { checkPolicy } from "../../services/gate/policy/check-policy.js";
import { evaluateWithCel } from "../../services/gate/policy/engines.js";
import type { FileData } from "../../services/gate/policy/files/file-schema.js";
import { INVARIANTS } from "../../services/gate/policy/invariants/invariants.js";
import { proveInvariants } from "../../services/gate/policy/invariants/prove-invariants.js";
import { compileRule } from "../../services/gate/policy/rules/compile-rule.js";
import { BARE, dataOf, edited, request, setInput } from "./shipped.js";

/** The rules of these actions that an operator may drop. */
const OPTIONAL: Partial<Record<ActionType, string[]>> = {
  "patch.submit": ["job_takes_patch", "before_deadline", "size_in_bounds", "three_judged_submissions", "upload_quota"],
  "candidate.run": ["three_judged_submissions", "attempts_quota", "hourly_quota"],
  "hidden_tests.show": ["hourly_quota"],
  "terms.sign": ["warnings_are_approved", "ten_minutes_to_submit_with_a_deposit", "hourly_quota"],
  "challenge.run": ["attempts_quota"],
  "task.screen": ["attempts_quota"],
  "task.approve": ["task_is_admitted"],
  "decision.post": ["receipt_is_posted"],
};

function check(type: ActionType, edit: (data: FileData) => void) {
  return checkFile(`${type}.yaml`, edited(type, edit), { prove: true });
}

/** Each counterexample must be a well-formed request that plain CEL allows, against the invariant. */
async function expectBroken(type: ActionType, edit: (data: FileData) => void): Promise<void> {
  const { diagnostics, policy } = await check(type, edit);
  expect([...new Set(diagnostics.map(({ code }) => code))]).toEqual(["POLICY_INVARIANT_BROKEN"]);
  for (const { invariant, counterexample } of diagnostics) {
    const found = request(type);
    for (const [name, value] of Object.entries(counterexample!)) setInput(found, name, value);
    expect([parseAction(found.action).ok, parseFacts(type, found.facts).ok]).toEqual([true, true]);
    expect(evaluateWithCel(policy!, counterexample!)).toEqual({ kind: "holds" });
    expect(compileRule(type, "invariant", INVARIANTS[type]![invariant!]!).holds(counterexample!)).toBe(false);
  }
}

describe.each(Object.keys(INVARIANTS) as ActionType[])("%s, without examples", (type) => {
  const needed = Object.keys(dataOf(type).rules!).filter((rule) => !OPTIONAL[type]?.includes(rule));

  test.each(needed)("is unsound without %s", (rule) =>
    expectBroken(type, ({ rules }) => Reflect.deleteProperty(rules!, rule)),
  );

  test.each(needed)("is unsound when %s exempts one account", (rule) =>
    expectBroken(type, ({ rules }) => (rules![rule] = `(${rules![rule]}) || context.actor == "friend"`)),
  );
});

test.each<[ActionType, string, string, string]>([
  ["payout.send", "window_has_closed", "now >=", "now + 1 >="],
  ["payout.send", "judged_and_not_held", '== "judged"', 'in ["judged", "held"]'],
  ["payout.send", "amount_is_bounty", "==", "<="],
  ["payout.send", "amount_is_bounty", "jobBounty", 'jobBounty || jobBounty > money("18446744073709551616")'],
  ["payout.send", "verdict_is_ours", "&&", "||"],
  ["settlement.sign", "second_check_agrees", '== "agree"', '!= "disagree"'],
  ["settlement.sign", "pass_needs_proven_task", '== "proven"', '!= "not_admitted"'],
  ["settlement.sign", "verdict_rests_on_facts", '== "fact"', '!= "noise"'],
  ["settlement.sign", "job_awaits_verdict", "<", "<="],
  ["settlement.sign", "one_settlement", "== 0", "% 1000 == 0"],
  ["receipt.sign", "pass_needs_every_test", "hiddenTotal > 0 &&", ""],
  ["receipt.sign", "missing_patch_had_its_grace", "gracePeriod", "gracePeriod / 2"],
  ["terms.sign", "unproven_takes_no_deposit", "== 0", "<= 1"],
  ["terms.sign", "reviewer_on_roster", "parameters.reviewer", "parameters.client"],
  ["terms.sign", "dispute_window", ">= 1", ">= 0"],
  ["job.expire", "never_a_payout", " && jobKeyRevoked", ""],
  ["fix.show", "passed_or_paid", '== "PASS"', '!= "NONE"'],
  ["candidate.run", "job_awaits_verdict", '== "submitted"', 'in ["claimed", "submitted"]'],
  ["candidate.run", "sandbox_meets_terms", ' && jobIsolation == "bubblewrap"', ""],
  ["settlement.sign", "sandbox_meets_terms", " && receiptRuns == 0", ""],
  ["patch.submit", "from_claiming_agent", "==", "!="],
])("%s is unsound when %s has %j changed to %j", (type, rule, from, to) =>
  expectBroken(type, ({ rules }) => (rules![rule] = String(rules![rule]).replace(from, to))),
);

test("a rule replaced by YAML's true, and a file with no rules, are unsound", async () => {
  await expectBroken("payout.send", ({ rules }) => (rules!.window_has_closed = true));
  await expectBroken("payout.send", (data) => (data.rules = null));
});

test("dropping a needed fact breaks the invariant, with or without the rule that reads it", async () => {
  await expectBroken("settlement.sign", ({ facts, rules }) => {
    delete facts!.secondCheck;
    rules!.second_check_agrees = "secondVerdict == receiptVerdict";
  });
  const { diagnostics } = await check("settlement.sign", ({ facts }) => delete facts!.secondCheck);
  expect(diagnostics.map(({ code }) => code)).toEqual(["POLICY_FACT_UNDECLARED", "POLICY_INVARIANT_BROKEN"]);
});

test("dropping a file breaks its invariants", async () => {
  const files = Object.entries(BARE).filter(([name]) => !["payout.send.yaml", "job.read.yaml"].includes(name));
  expect(await checkPolicy(Object.fromEntries(files))).toMatchObject({
    sound: false,
    diagnostics: [
      { code: "POLICY_FILE_MISSING", path: "job.read.yaml" },
      { code: "POLICY_FILE_MISSING", path: "payout.send.yaml" },
      { code: "POLICY_INVARIANT_BROKEN", path: "payout.send.yaml", counterexample: { now: expect.any(Number) } },
    ],
  });
});

test.each<[ActionType, string]>([
  ["receipt.sign", 'secondCheck == "agree"'],
  ["receipt.sign", 'taskBeliefs == "fact"'],
  ["hold.sign", "now + 60 < jobDeadline"],
  ["job.freeze", 'context.role == "operator"'],
  ["verdict.post", 'parameters.verdict != "INCONCLUSIVE"'],
  ["job.read", 'context.role != "service"'],
])("%s cannot be made to need %s", async (type, condition) => {
  const { diagnostics, policy } = await check(type, ({ rules }) => (rules!.extra = condition));
  expect(diagnostics).toMatchObject([
    { code: "POLICY_INVARIANT_BROKEN", invariant: expect.stringContaining("no_agreement") },
  ]);
  expect(evaluateWithCel(policy!, diagnostics[0]!.counterexample!)).toMatchObject({ broken: [{ rule: "extra" }] });
});

test("a stricter or reworded policy is sound, and one that allows nothing gets a warning", async () => {
  const stricter = await check("payout.send", ({ rules }) => (rules!.window_has_closed = "!(now - 60 < jobDeadline)"));
  expect(stricter.diagnostics).toEqual([]);
  const paused = await check("payout.send", (data) => (data.rules = { paused: false }));
  expect(paused.diagnostics).toMatchObject([{ code: "POLICY_NEVER_ALLOWS", severity: "warning" }]);
});

test("an unfinished proof is an error", async () => {
  const { policy } = await check("terms.sign", () => undefined);
  const problems = await proveInvariants(policy!, { steps: 1, milliseconds: 60_000 });
  expect(problems).toMatchObject([{ code: "POLICY_PROOF_FAILED", severity: "error" }]);
});
