import { expect, test } from "vitest";
import { makeServiceStatement } from "../../services/signing/make-service-statement.js";
import { PAYEE, POLICY, TERMS } from "../../vectors/generator/service-receipts.js";
import { keyId } from "../../verifier-js/crypto/public-key.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { issueServiceReceipt } from "../receipt/issue-service-receipt.js";
import { judgementOf } from "../receipt/judgement.js";
import { workspace } from "../receipt/workspace.js";
import { testDatabase } from "../support/database.js";

test("after a theft, the receipts in the last good checkpoint stand and later ones do not", async () => {
  const { home, env, save, fixbond } = workspace();
  const { db, url } = await testDatabase();
  Object.assign(env, { DATABASE_URL: url });
  const job = { terms: TERMS, payee: PAYEE, policy: POLICY, approved: false, secondCheck: "agree" } as const;
  const issue = (worker: string) =>
    issueServiceReceipt(home, db, makeServiceStatement(judgementOf(), { ...job, worker }, new Date()));
  const [early, lastGood, late] = [await issue("early"), await issue("last good"), await issue("late")];
  const { root } = early.keys.trust;
  const { checkpoint } = lastGood.parts.journal;
  const revoke = (...args: string[]) => fixbond(["keys", "revoke", keyId(early.keys.receipt.key), ...args]);

  const altered = revoke("--last-good", save("altered.txt", checkpoint.replace("\n2\n", "\n3\n")));
  expect(altered).toMatchObject({ status: 3, stderr: expect.stringContaining("CHECKPOINT_SIGNATURE_INVALID") });
  const asSaved = Buffer.from(`\ufeff${checkpoint.replaceAll("\n", "\r\n")}\r\n`, "utf16le");
  expect(revoke("--last-good", save("checkpoint.txt", asSaved)).stdout).toContain("last good at size 2");

  const keys = fixbond(["keys", "export"]).stdout;
  const standing = [early, lastGood, late].map(({ text }) => verifyReceipt(text, { root, keys }).valid);
  expect(standing).toEqual([false, true, false]);
  const proven = fixbond(["keys", "prove", "-"], early.text).stdout;
  expect(fixbond(["verify", "-", "--root", root, "--keys", save("keys.json", keys)], proven)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(new RegExp(`${early.id}[^]*stolen key`)),
  });
  expect(fixbond(["keys", "prove", "-"], late.text)).toMatchObject({
    status: 3,
    stdout: "",
    stderr: expect.stringContaining("KEY_COMPROMISED"),
  });

  revoke();
  expect(verifyReceipt(proven, { root, keys: fixbond(["keys", "export"]).stdout })).toMatchObject({
    code: "KEY_COMPROMISED",
  });
});
