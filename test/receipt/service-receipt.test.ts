import { expect, test } from "vitest";
import { compareStatements } from "../../services/signing/compare-statements.js";
import {
  type JobFacts,
  makeNoPatchStatement,
  makeServiceStatement,
} from "../../services/signing/make-service-statement.js";
import { makeStatement } from "../../services/signing/make-statement.js";
import { assembleServiceReceipt } from "../../services/signing/service-receipt.js";
import { edit } from "../../vectors/generator/edit.js";
import { decisionOn, PAYEE, POLICY, SERVICE_RECEIPT, TERMS } from "../../vectors/generator/service-receipts.js";
import { SEAL } from "../../vectors/generator/task.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { testDatabase } from "../support/database.js";
import { issueServiceReceipt } from "./issue-service-receipt.js";
import { judgementOf, PASSING } from "./judgement.js";
import { workspace } from "./workspace.js";

const now = new Date();
const job = { terms: TERMS, payee: PAYEE, policy: POLICY, approved: true, secondCheck: "agree", worker: "w1" } as const;
const unproven = judgementOf({ ...PASSING, screening: "unproven" });

test.each<[JobFacts["secondCheck"], string, string, string]>([
  ["agree", "ALL_TESTS_PASSED", "TASK_UNPROVEN", "NO_ACCEPTABLE_PATCH"],
  ["unsure", "SECOND_CHECK_UNSURE", "TASK_UNPROVEN", "SECOND_CHECK_UNSURE"],
  ["disagree", "SECOND_CHECK_DISAGREED", "SECOND_CHECK_DISAGREED", "SECOND_CHECK_DISAGREED"],
])(
  "when the second check says %s, a pass, a hold and a missing patch each get a receipt",
  async (secondCheck, ...reasons) => {
    const [{ home }, { db }] = [workspace(), await testDatabase()];
    const facts = { ...job, secondCheck };
    const statements = [
      makeServiceStatement(judgementOf(), facts, now),
      makeServiceStatement(unproven, facts, now),
      makeNoPatchStatement(SEAL, POLICY, facts, now),
    ];
    for (const [at, statement] of statements.entries()) {
      const { id, text, keys } = await issueServiceReceipt(home, db, statement);
      expect(text + JSON.stringify(statement)).not.toContain(SEAL.salt);
      expect(verifyReceipt(text, { root: keys.trust.root })).toMatchObject({
        ...{ valid: true, id, reason: reasons[at], statement: { predicate: { task: { approved: true } } } },
        service: {
          terms: TERMS,
          payee: PAYEE,
          worker: at === 2 ? null : "w1",
          settlement: { address: keys.settlement.address },
        },
      });
    }
  },
);

test("what could not verify is neither stated nor released", async () => {
  const stating = (changes: Record<string, unknown>) => () =>
    makeServiceStatement(judgementOf(), edit(job, changes), now);
  expect(stating({ "terms.task": POLICY })).toThrow("another task");
  expect(stating({ payee: PAYEE.toUpperCase() })).toThrow("$.payee");
  expect(() => makeNoPatchStatement(SEAL, "not a digest", job, now)).toThrow("sha256");
  const [{ home }, { db }] = [workspace(), await testDatabase()];
  const { parts, keys } = await issueServiceReceipt(home, db, makeServiceStatement(judgementOf(), job, now));
  expect(() => assembleServiceReceipt(edit(parts, { "settlement.verdict": "FAIL" }), keys.trust)).toThrow("withheld");
});

test("a replay compares the runs of a receipt that the second check held", () => {
  const held = makeServiceStatement(judgementOf(), { ...job, secondCheck: "unsure" }, now);
  const replayed = makeStatement(judgementOf(), now);
  expect(compareStatements(makeServiceStatement(judgementOf(), job, now), replayed).result).toBe("same");
  expect(compareStatements(held, replayed).result).toBe("same");
  expect(compareStatements(held, edit(replayed, { "predicate.counts.hidden.passed": 0 }))).toMatchObject({
    result: "different",
    differences: [{ what: "hidden tests passed" }],
  });
});

test("`fixbond verify` shows the terms and a decision", async () => {
  const { home, save, fixbond } = workspace();
  const { db } = await testDatabase();
  const { parts, keys, text } = await issueServiceReceipt(home, db, makeServiceStatement(judgementOf(), job, now));
  const verify = (...args: string[]) =>
    fixbond(["verify", save("receipt.json", text), "--root", keys.trust.root, ...args]);
  const decision = decisionOn({ ...SERVICE_RECEIPT, ...parts }, { reasonText: "Right.\n  agent \u001b[2J" });
  const { status, stdout } = verify("--decision", save("decision.json", JSON.stringify(decision)));
  expect(status).toBe(0);
  for (const part of [
    parts.settlement.job,
    "bounty 250000000",
    "dispute 2 d, review 90 s",
    "no listed witness",
    PAYEE,
  ]) {
    expect(stdout).toContain(part);
  }
  expect(stdout).toContain('pay, signed by the reviewer: "Right.\\n  agent \\u001b[2J"');
});
