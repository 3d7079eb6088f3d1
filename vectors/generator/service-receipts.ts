import { sha256 } from "../../services/verdict/tree/tree.js";
import { addressOf } from "../../verifier-js/crypto/secp256k1.js";
import type { Domain } from "../../verifier-js/crypto/eip712.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { decisionDigest, type DecisionFile, decisionOf } from "../../verifier-js/format/decision.js";
import type { Envelope } from "../../verifier-js/format/envelope.js";
import type { JournalProof } from "../../verifier-js/format/journal-proof.js";
import { address } from "../../verifier-js/format/scalars.js";
import { type Settlement, verdictDigest } from "../../verifier-js/format/settlement.js";
import { PAYLOAD_TYPE, VERDICTS } from "../../verifier-js/format/statement.js";
import { jobId, PUBLIC_JOB, type Terms, termsShape } from "../../verifier-js/format/terms.js";
import { edit } from "./edit.js";
import {
  checkpointBody,
  cosignatureLine,
  inclusionPath,
  journalKey,
  journalWith,
  ORIGIN,
  signatureLine,
  witnessKeys,
} from "./journal.js";
import { envelopeOf, evmKey, keyList, LIST, listed, serviceKey, type TestKey } from "./keys.js";
import { ISSUED_AT, STATEMENT } from "./receipts.js";

type Changes = Record<string, unknown>;

export const settlementKey = evmKey("settlement");
export const reviewerKey = evmKey("reviewer");
export const WITNESSES = ["a.example/witness", "b.example/witness"] as const;

export const PAYEE = `0x${"a9".repeat(20)}`;
export const POLICY = sha256("policy");

export const TERMS: Terms = {
  chainId: 31_337,
  contract: `0x${"c0".repeat(20)}`,
  salt: sha256("salt"),
  task: STATEMENT.predicate.task.digest,
  client: `0x${"c1".repeat(20)}`,
  reviewer: addressOf(reviewerKey.publicKey),
  invited: PUBLIC_JOB,
  token: `0x${"70".repeat(20)}`,
  bounty: "250000000",
  deposit: "10000000",
  bond: "25000000",
  fundBy: 1_749_900_000,
  claimWindow: 604_800,
  submitWindow: 86_400,
  verdictWindow: 7200,
  disputeWindow: 172_800,
  reviewWindow: 90,
  isolation: "bubblewrap",
};

export const SERVICE_PREDICATE = {
  ...STATEMENT.predicate,
  terms: TERMS,
  policy: POLICY,
  payee: PAYEE,
  worker: "worker-1",
};

/** In this order: local, service, journal, settlement, and two witnesses. */
export const SERVICE_KEYS = [
  ...LIST.keys,
  { ...listed(journalKey, "journal"), name: ORIGIN },
  listed(settlementKey, "settlement"),
  ...witnessKeys.map((key, at) => ({ ...listed(key, "witness"), name: WITNESSES[at] })),
];

export const serviceList = (changes: Changes = {}): Envelope =>
  keyList({ keys: structuredClone(SERVICE_KEYS), ...changes });

export interface ServiceReceipt {
  readonly envelope: Envelope;
  readonly keyList: Envelope;
  readonly journal: JournalProof;
  readonly settlement: Settlement;
}

/** How a receipt differs from the usual one. Whatever depends on a changed part is made to fit it. */
export interface Variant {
  readonly predicate?: Changes;
  readonly list?: Changes;
  readonly entry?: Changes | ((text: string) => string);
  readonly place?: { readonly index: number; readonly size: number };
  readonly note?: (body: string) => string;
  readonly message?: Changes;
  readonly domain?: Partial<Domain>;
  readonly signedBy?: TestKey;
  readonly settledBy?: TestKey;
}

const usualList = serviceList();
const usualNote = (body: string): string =>
  `${body}\n${signatureLine(body)}${cosignatureLine(body, witnessKeys[0], WITNESSES[0])}`;

export function serviceReceipt(variant: Variant = {}): ServiceReceipt {
  const predicate = edit(SERVICE_PREDICATE, variant.predicate ?? {});
  const payload = canonicalBytes({ ...STATEMENT, predicate });
  // A predicate that is broken on purpose has no message of its own.
  const terms = termsShape.fault(predicate.terms, "$") === undefined ? predicate.terms : TERMS;
  const payee = address.fault(predicate.payee, "$") === undefined ? predicate.payee : PAYEE;
  const verdict = VERDICTS.find((one) => one === predicate.verdict) ?? "PASS";
  const [job, patch, receipt] = [jobId(terms), STATEMENT.subject[0].digest.sha256, sha256(Buffer.from(payload))];
  const message = edit({ job, patch, payee, verdict, receipt }, variant.message ?? {});
  const signature = signHex(
    variant.settledBy ?? settlementKey,
    verdictDigest({ ...terms, ...variant.domain }, message),
  );
  return {
    envelope: envelopeOf(PAYLOAD_TYPE, payload, variant.signedBy ?? serviceKey),
    keyList: variant.list ? serviceList(variant.list) : usualList,
    journal: proofOf(job, receipt, variant),
    settlement: { ...message, signature },
  };
}

export function proofOf(
  job: string,
  receipt: string,
  { entry: change = {}, place, note = usualNote }: Variant,
): JournalProof {
  const { index, size } = place ?? { index: 5, size: 7 };
  const usual = {
    ...{ index, previous: sha256("previous"), timestamp: ISSUED_AT, event_type: "decision" },
    ...{ actor_id: "service", action_type: "receipt.sign", target_resource: `job:${job}`, parameters: { receipt } },
    ...{
      decision: "allow",
      decision_reason: "Every rule holds.",
      policy_version: POLICY,
      agent_id: PAYEE,
      session_id: null,
    },
  };
  const textOf = (value: object): string => Buffer.from(canonicalBytes(value)).toString();
  const entry = typeof change === "function" ? change(textOf(usual)) : textOf(edit(usual, change));
  const leaves = journalWith(entry, index, size);
  return { entry, inclusion: inclusionPath(leaves, index), checkpoint: note(checkpointBody(leaves)) };
}

export const SERVICE_RECEIPT = serviceReceipt();

/** A decision on a receipt, well signed. */
export function decisionOn(
  { settlement }: ServiceReceipt,
  changes: Changes = {},
  key = reviewerKey,
  domain: Domain = TERMS,
): DecisionFile {
  const usual = {
    job: settlement.job,
    receipt: settlement.receipt,
    outcome: "pay" as const,
    reasonText: "The fix is right.\nVoilà.",
  };
  const content = edit(usual, changes);
  return { ...content, signature: signHex(key, decisionDigest(domain, decisionOf(content))) };
}

function signHex(key: TestKey, digest: string): string {
  return Buffer.from(key.sign(Buffer.from(digest, "hex"))).toString("hex");
}
