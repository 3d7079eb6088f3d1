import { jsonDigest } from "../../services/verdict/screening/seal.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import type { ReceiptFile } from "../../verifier-js/format/receipt-file.js";
import { PAYLOAD_TYPE, type Statement } from "../../verifier-js/format/statement.js";
import { edit } from "./edit.js";
import { envelopeOf, keyList, localKey } from "./keys.js";
import { PATCH, SEAL } from "./task.js";

export const ISSUED_AT = "2025-06-15T12:00:00Z";
export const SECOND_BEFORE = "2025-06-15T11:59:59Z";
export const SECOND_AFTER = "2025-06-15T12:00:01Z";

export const STATEMENT: Statement = {
  _type: "https://in-toto.io/Statement/v1",
  subject: [{ name: "patch", digest: { sha256: sha256(PATCH) } }],
  predicateType: "urn:fixbond:receipt:v1",
  predicate: {
    issuedAt: ISSUED_AT,
    verdict: "PASS",
    reason: "ALL_TESTS_PASSED",
    task: {
      digest: jsonDigest(SEAL),
      bugReport: SEAL.files.bugReport,
      baseTree: SEAL.files.baseTree,
      hiddenTests: SEAL.files.hiddenTests,
      admitted: true,
      proven: true,
      approved: false,
    },
    candidate: { tree: sha256("tree"), repairs: [], setAside: { total: 1, paths: ["tests/test_é.py"] } },
    environment: SEAL.environment && jsonDigest(SEAL.environment),
    evidence: sha256("evidence"),
    counts: {
      runs: 3,
      hidden: { total: 2, passed: 2 },
      regression: { total: 6, passed: 6 },
      inProcess: { total: 1, passed: 1 },
      delegatedComparisons: 0,
    },
    sandbox: {
      name: "bubblewrap",
      version: "0.12.0",
      limitedBy: "cgroup-v2",
      timeZone: "UTC",
      locale: "C.UTF-8",
      hashSeed: 0,
    },
    fixbondVersion: "0.1.0",
    terms: null,
    policy: null,
  },
};

const usualList = keyList();

/** A receipt whose payload is exactly this, well signed. */
export function signed(payload: Uint8Array | string, key = localKey): ReceiptFile {
  return { envelope: envelopeOf(PAYLOAD_TYPE, Buffer.from(payload), key), keyList: usualList };
}

/** The usual receipt with some changes to its predicate, well signed. */
export function saying(changes: Record<string, unknown>, key = localKey): ReceiptFile {
  return signed(canonicalBytes({ ...STATEMENT, predicate: edit(STATEMENT.predicate, changes) }), key);
}

export const RECEIPT = saying({});

/** The usual receipt with some changes to its key list, well signed. */
export function listing(changes: Record<string, unknown>, receipt = RECEIPT): ReceiptFile {
  return { ...receipt, keyList: keyList(changes) };
}
