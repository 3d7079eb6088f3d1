import { keyId } from "../../../verifier-js/crypto/public-key.js";
import { addressOf } from "../../../verifier-js/crypto/secp256k1.js";
import { edit } from "../edit.js";
import { journalKey, ORIGIN } from "../journal.js";
import { localKey } from "../keys.js";
import { saying } from "../receipts.js";
import {
  PAYEE,
  POLICY,
  SERVICE_RECEIPT,
  serviceReceipt,
  settlementKey,
  TERMS,
  WITNESSES,
} from "../service-receipts.js";
import { type Vector, vector } from "../vector.js";

const saysSo = (predicate: Record<string, unknown>) => serviceReceipt({ predicate });

const noRuns = {
  "counts.runs": 0,
  "counts.hidden.passed": 0,
  "counts.regression.passed": 0,
  "counts.inProcess.passed": 0,
};
const noPatch = { verdict: "FAIL", reason: "NO_ACCEPTABLE_PATCH", "candidate.tree": "0".repeat(64), ...noRuns };
const disagreed = { verdict: "INCONCLUSIVE", reason: "SECOND_CHECK_DISAGREED" };
const unsure = { verdict: "INCONCLUSIVE", reason: "SECOND_CHECK_UNSURE" };

const VALID = {
  fail: { verdict: "FAIL", reason: "BUG_NOT_FIXED", "counts.hidden.passed": 1 },
  inconclusive: { verdict: "INCONCLUSIVE", reason: "TASK_UNPROVEN", "task.proven": false },
  "no-acceptable-patch": { ...noPatch, worker: null },
  "second-check-disagreed": disagreed,
  "second-check-unsure": unsure,
  "second-check-of-no-patch": { ...noPatch, ...disagreed, worker: null },
  "shadow-mode": { "terms.chainId": 0 },
  "extreme-terms": {
    ...{ "terms.bounty": String(2n ** 256n - 1n), "terms.deposit": "0", "terms.fundBy": 2 ** 53 - 1 },
    ...{ "terms.claimWindow": 7_776_000, "terms.submitWindow": 1, "terms.invited": "ff".repeat(32) },
  },
};

const MALFORMED = {
  null: { terms: null },
  "no-policy": { policy: null },
  "no-payee": { payee: undefined },
  "payee-upper-case": { payee: `0x${"A9".repeat(20)}` },
  "no-worker": { worker: undefined },
  "worker-long": { worker: "x".repeat(201) },
  "no-isolation": { "terms.isolation": undefined },
  "isolation-unknown": { "terms.isolation": "none" },
  "isolation-number": { "terms.isolation": 0 },
  "no-bond": { "terms.bond": undefined },
  "further-member": { "terms.fee": "1" },
  "bounty-number": { "terms.bounty": 250 },
  "bounty-leading-zero": { "terms.bounty": "0250" },
  "bounty-negative": { "terms.bounty": "-1" },
  "bounty-too-large": { "terms.bounty": String(2n ** 256n) },
  "window-zero": { "terms.disputeWindow": 0 },
  "window-too-long": { "terms.reviewWindow": 7_776_001 },
  "chain-string": { "terms.chainId": "31337" },
  "salt-with-0x": { "terms.salt": `0x${TERMS.salt}` },
  "address-without-0x": { "terms.token": TERMS.token.slice(2) },
};

const UNPROVEN = {
  "no-journal": { journal: undefined },
  "no-settlement": { settlement: undefined },
  "journal-further-member": { "journal.index": 5 },
  "entry-object": { "journal.entry": {} },
  "entry-surrogate": { "journal.entry": "\ud800" },
  "checkpoint-long": { "journal.checkpoint": "x".repeat(65_537) },
  "path-long": { "journal.inclusion": Array<string>(65).fill(POLICY) },
  "path-upper-case": { "journal.inclusion.0": POLICY.toUpperCase() },
  "last-good-proofs-empty": { "journal.lastGoodProofs": [] },
  "last-good-proofs-nine": { "journal.lastGoodProofs": Array<string[]>(9).fill([]) },
  "settlement-further-member": { "settlement.bounty": "1" },
  "settlement-verdict-number": { "settlement.verdict": 1 },
  "settlement-signature-short": { "settlement.signature": SERVICE_RECEIPT.settlement.signature.slice(0, 128) },
};

const service = {
  ...{ job: SERVICE_RECEIPT.settlement.job, terms: TERMS, payee: PAYEE, worker: "worker-1", policy: POLICY },
  journal: { origin: ORIGIN, index: 5, size: 7, key: keyId(journalKey), witnesses: [WITNESSES[0]] },
  settlement: { key: keyId(settlementKey), address: addressOf(settlementKey.publicKey) },
  compromisedKeys: [],
};

export const serviceCases: Vector[] = [
  vector("service-pass", "valid", SERVICE_RECEIPT, { reports: { service } }),
  ...Object.entries(VALID).map(([name, changes]) => vector(`service-${name}`, "valid", saysSo(changes))),
  ...Object.entries(UNPROVEN).map(([name, changes]) =>
    vector(`service-${name}`, "TERMS_UNPROVEN", edit(SERVICE_RECEIPT, changes)),
  ),
  ...Object.entries(MALFORMED).map(([name, changes]) =>
    vector(`service-terms-${name}`, "TERMS_MALFORMED", saysSo(changes)),
  ),
  vector("service-terms-other-task", "TERMS_CONTRADICT_TASK", saysSo({ "terms.task": POLICY })),
  vector("service-local-key", "KEY_ROLE_WRONG", serviceReceipt({ signedBy: localKey })),
  vector("service-journal-key", "KEY_ROLE_WRONG", serviceReceipt({ signedBy: journalKey })),
  vector("service-pass-but-short", "VERDICT_CONTRADICTS_FACTS", saysSo({ "counts.hidden.passed": 1 })),
  ...Object.entries({ "no-patch": noPatch, disagreed, unsure }).flatMap(([name, changes]) => [
    vector(`service-${name}-as-pass`, "VERDICT_CONTRADICTS_REASON", saysSo({ ...changes, verdict: "PASS" })),
    vector(`service-${name}-without-terms`, "VERDICT_CONTRADICTS_FACTS", saying(changes)),
  ]),
  ...Object.entries({
    ran: { "counts.runs": 1 },
    "has-tree": { "candidate.tree": POLICY },
    "not-admitted": { "task.admitted": false, "task.proven": false },
  }).map(([flaw, facts]) =>
    vector(`service-no-patch-but-${flaw}`, "VERDICT_CONTRADICTS_FACTS", saysSo({ ...noPatch, ...facts })),
  ),
];
