import { expect, test } from "vitest";
import { compareStatements } from "../../services/signing/compare-statements.js";
import { openJournalSigner } from "../../services/signing/keys/open-journal-signer.js";
import { openServiceKeys } from "../../services/signing/keys/open-service-keys.js";
import {
  type JobFacts,
  makeNoPatchStatement,
  makeServiceStatement,
} from "../../services/signing/make-service-statement.js";
import { makeStatement } from "../../services/signing/make-statement.js";
import { assembleServiceReceipt, settlementFor } from "../../services/signing/service-receipt.js";
import { signEnvelope } from "../../services/signing/sign-envelope.js";
import { edit } from "../../vectors/generator/edit.js";
import { checkpointBody, inclusionPath, journalWith, signatureLine } from "../../vectors/generator/journal.js";
import { decisionOn, PAYEE, POLICY, SERVICE_RECEIPT, TERMS } from "../../vectors/generator/service-receipts.js";
import { SEAL } from "../../vectors/generator/task.js";
import { keyId } from "../../verifier-js/crypto/public-key.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { PAYLOAD_TYPE } from "../../verifier-js/format/statement.js";
import { type Statement, verifyReceipt } from "../../verifier-js/index.js";
import { judgementOf, PASSING } from "./judgement.js";
import { workspace } from "./workspace.js";

const now = new Date();
const job = { terms: TERMS, payee: PAYEE, policy: POLICY, approved: true, secondCheck: "agree", worker: "w1" } as const;
const unproven = judgementOf({ ...PASSING, screening: "unproven" });

/** The gate's steps, with a home's own keys and a small journal. */
async function issue(home: string, statement: Statement) {
  const [keys, { signer, origin }] = [await openServiceKeys(home, now), await openJournalSigner(home, now)];
  const payload = canonicalBytes(statement);
  const { message, digest } = settlementFor(payload);
  const entry = SERVICE_RECEIPT.journal.entry.replace(SERVICE_RECEIPT.settlement.receipt, message.receipt);
  const leaves = journalWith(entry, 5, 7);
  const body = checkpointBody(leaves, origin);
  const signature = await signer.sign(Buffer.from(body));
  const checkpoint = `${body}\n${signatureLine(body, { ...signer.key, sign: () => signature }, origin)}`;
  const parts = {
    envelope: await signEnvelope(keys.receipt, PAYLOAD_TYPE, payload),
    journal: { entry, inclusion: inclusionPath(leaves, 5), checkpoint },
    settlement: { ...message, signature: await keys.settlement.signDigest(digest) },
  };
  return { parts, keys, ...assembleServiceReceipt(parts, keys.trust) };
}

test.each<[JobFacts["secondCheck"], string, string, string]>([
  ["agree", "ALL_TESTS_PASSED", "TASK_UNPROVEN", "NO_ACCEPTABLE_PATCH"],
  ["unsure", "SECOND_CHECK_UNSURE", "TASK_UNPROVEN", "SECOND_CHECK_UNSURE"],
  ["disagree", "SECOND_CHECK_DISAGREED", "SECOND_CHECK_DISAGREED", "SECOND_CHECK_DISAGREED"],
])(
  "when the second check says %s, a pass, a hold and a missing patch each get a receipt",
  async (secondCheck, ...reasons) => {
    const { home } = workspace();
    const facts = { ...job, secondCheck };
    const statements = [
      makeServiceStatement(judgementOf(), facts, now),
      makeServiceStatement(unproven, facts, now),
      makeNoPatchStatement(SEAL, POLICY, facts, now),
    ];
    for (const [at, statement] of statements.entries()) {
      const { id, text, keys } = await issue(home, statement);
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
  const { parts, keys } = await issue(workspace().home, makeServiceStatement(judgementOf(), job, now));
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

test("the commands show the terms and a decision, and keep a receipt that is older than a theft", async () => {
  const { home, save, fixbond } = workspace();
  const { parts, keys, text } = await issue(home, makeServiceStatement(judgementOf(), job, now));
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

  const revoke = (...args: string[]) => fixbond(["keys", "revoke", keyId(keys.receipt.key), ...args]);
  const withNewList = () => verify("--keys", save("keys.json", fixbond(["keys", "export"]).stdout));
  const forged = save("forged.txt", parts.journal.checkpoint.replace("\n7\n", "\n8\n"));
  expect(revoke("--last-good", forged)).toMatchObject({ status: 3, stderr: expect.stringContaining("CHECKPOINT_") });
  const asSaved = Buffer.from(`\ufeff${parts.journal.checkpoint.replaceAll("\n", "\r\n")}\r\n`, "utf16le");
  expect(revoke("--last-good", save("checkpoint.txt", asSaved)).stdout).toContain("last good at size 7");
  expect(withNewList()).toMatchObject({ status: 0, stdout: expect.stringContaining("stolen key") });
  revoke();
  expect(withNewList()).toMatchObject({ status: 1, stdout: expect.stringContaining("KEY_COMPROMISED") });
});
