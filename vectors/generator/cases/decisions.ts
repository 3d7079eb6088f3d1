import { edit } from "../edit.js";
import { spoiled } from "../evm-signatures.js";
import { RECEIPT } from "../receipts.js";
import { decisionOn, POLICY, reviewerKey, SERVICE_RECEIPT, settlementKey, TERMS } from "../service-receipts.js";
import { type Vector, vector } from "../vector.js";

const usual = decisionOn(SERVICE_RECEIPT);
const text = JSON.stringify(usual, null, 2);

const VALID = {
  "utf-16-crlf": Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}\r\n`, "utf16le"),
  "empty-reason": decisionOn(SERVICE_RECEIPT, { reasonText: "" }),
  "longest-reason": decisionOn(SERVICE_RECEIPT, { reasonText: "é".repeat(10_000) }),
};

const MALFORMED = {
  array: [],
  "no-reason": edit(usual, { reasonText: undefined }),
  "further-member": edit(usual, { reviewer: TERMS.reviewer }),
  "outcome-number": edit(usual, { outcome: 1 }),
  "reason-long": edit(usual, { reasonText: "x".repeat(10_001) }),
  "reason-surrogate": edit(decisionOn(SERVICE_RECEIPT, { reasonText: "\ufffd" }), { reasonText: "\ud800" }),
  "signature-with-0x": edit(usual, { signature: `0x${usual.signature}` }),
};

const UNSIGNED = {
  "outcome-altered": edit(usual, { outcome: "refund" }),
  "reason-altered": edit(usual, { reasonText: "The fix is wrong." }),
  "by-the-service": decisionOn(SERVICE_RECEIPT, {}, settlementKey),
  "other-chain": decisionOn(SERVICE_RECEIPT, {}, reviewerKey, { ...TERMS, chainId: 1 }),
  "contract-wallet": edit(usual, { signature: usual.signature.repeat(2) }),
  "empty-signature": edit(usual, { signature: "" }),
  "high-s": edit(usual, { signature: spoiled(usual.signature)["high-s"] }),
};

const decided = (name: string, code: Vector["code"], decision: Vector["receipt"], rest?: Partial<Vector>) =>
  vector(`decision-${name}`, code, SERVICE_RECEIPT, { decision, ...rest });

export const decisionCases: Vector[] = [
  ...["pay", "refund", "unwind"].map((outcome) =>
    decided(outcome, "valid", decisionOn(SERVICE_RECEIPT, { outcome }), {
      reports: { decision: { outcome, reasonText: usual.reasonText, reviewer: TERMS.reviewer } },
    }),
  ),
  ...Object.entries(VALID).map(([name, decision]) => decided(name, "valid", decision)),
  decided("cut-short", "JSON_INVALID", text.slice(0, -1), { development: false }),
  decided("repeated-name", "JSON_DUPLICATE_KEY", text.replace("{", '{"outcome":"refund",'), { development: false }),
  ...Object.entries(MALFORMED).map(([name, decision]) => decided(name, "DECISION_MALFORMED", decision)),
  decided("other-job", "DECISION_MISMATCH", decisionOn(SERVICE_RECEIPT, { job: POLICY })),
  decided("other-receipt", "DECISION_MISMATCH", decisionOn(SERVICE_RECEIPT, { receipt: POLICY })),
  vector("decision-without-terms", "DECISION_MISMATCH", RECEIPT, { decision: usual }),
  ...Object.entries(UNSIGNED).map(([name, decision]) => decided(name, "DECISION_SIGNATURE_INVALID", decision)),
];
