import { createHash } from "node:crypto";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { openSecondCheck } from "../../services/gate/second-check/open-second-check.js";
import type { SecondCheck, SignedReceipt } from "../../services/gate/second-check/second-check.js";
import { caseNamed, readVector } from "../receipt/load-vectors.js";

let check: SecondCheck;
beforeAll(async () => void (check = await openSecondCheck({ home: inject("home"), env: {} })));
afterAll(() => check.close());

function signed(name: string): SignedReceipt {
  const { receipt, root } = caseNamed(name);
  const file = readVector(receipt);
  const payload = Buffer.from(JSON.parse(file.toString()).envelope.payload, "base64");
  return { file, root, id: createHash("sha256").update(payload).digest("hex") };
}

const good = signed("service-pass");
const { envelope, keyList } = JSON.parse(good.file.toString());
const bare = { ...good, file: JSON.stringify({ envelope, keyList }) };
const forged = { ...envelope, signatures: [{ ...envelope.signatures[0], sig: keyList.signatures[0].sig }] };

const expected = (cause: string | null) =>
  cause === null
    ? { opinion: "agree", verdict: "PASS" }
    : { opinion: "disagree", reason: expect.stringContaining(cause) };

test.each([
  ["a whole receipt", good, null, null],
  ["a receipt that is only signed", bare, null, "TERMS_UNPROVEN"],
  ["a settlement of the wrong form", signed("service-settlement-signature-short"), null, "TERMS_UNPROVEN"],
  ["another statement than the stored one", { ...good, id: "0".repeat(64) }, "not the stored", "not the stored"],
  ["a root that is no key", { ...good, root: "none" }, "ROOT_INVALID", "ROOT_INVALID"],
  [
    "a wrong signature",
    { ...good, file: JSON.stringify({ envelope: forged, keyList }) },
    "[SIGNATURE_INV",
    "[SIGNATURE_INV",
  ],
  ["terms for another task", signed("service-terms-other-task"), "TERMS_CONTRADICT_TASK", "TERMS_CONTRADICT_TASK"],
  ["a local receipt", signed("reason-all-tests-passed"), "TERMS_MALFORMED", "has no terms"],
  ["a stolen key, whose old receipts stand", signed("stolen-in-embedded-list"), "KEY_COMPROMISED", null],
  ["an empty file", { ...good, file: "" }, "JSON_INVALID", "JSON_INVALID"],
])("checks %s at both stages", async (_, receipt, whenSigned, whenWhole) => {
  expect(await check.checkSignature(receipt)).toMatchObject({ channel: "signature", ...expected(whenSigned) });
  expect(await check.checkReceipt(receipt)).toMatchObject({ channel: "receipt", ...expected(whenWhole) });
});

test("is unsure once it is closed", async () => {
  const other = await openSecondCheck({ home: inject("home"), env: {} });
  await other.close();
  expect(await other.checkReceipt(good)).toMatchObject({ opinion: "unsure", verdict: "NONE" });
});
