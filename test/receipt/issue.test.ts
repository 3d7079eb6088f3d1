import { createHmac, createPublicKey } from "node:crypto";
import { crypto as sigstoreCrypto, dsse } from "@sigstore/core";
import canonicalize from "canonicalize";
import { expect, test } from "vitest";
import { issueLocalReceipt } from "../../services/signing/issue-local-receipt.js";
import { currentList } from "../../services/signing/keys/current-list.js";
import type { Judgement } from "../../services/verdict/judging/judgement.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { PATCH, SEAL } from "../../vectors/generator/task.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { readExportedTask } from "../../services/cli/verify/read-exported-task.js";
import { judgementOf, PASSING } from "./judgement.js";
import { vectorPath } from "./load-vectors.js";
import { workspace } from "./workspace.js";

const now = new Date("2030-03-04T05:06:07.890Z");

async function issue(judgement: Judgement) {
  const { home } = workspace();
  const { id, text } = await issueLocalReceipt(home, judgement, now);
  const { root, list } = await currentList(home, now);
  const { envelope } = JSON.parse(text);
  const payload = Buffer.from(envelope.payload, "base64");
  return { id, text, root, list, envelope, payload, predicate: JSON.parse(payload.toString()).predicate };
}

test("a receipt binds its patch, task and evidence, and is labelled as from development keys", async () => {
  const { id, text, root, payload, predicate } = await issue(judgementOf());
  const task = await readExportedTask(vectorPath("tasks/exported"));
  expect(verifyReceipt(text, { root, task, patch: Buffer.from(PATCH), expect: "PASS" })).toMatchObject({
    valid: true,
    id: sha256(payload),
    issuedAt: "2030-03-04T05:06:07Z",
    development: true,
    key: { role: "local", algorithm: "ed25519" },
  });
  expect(id).toBe(sha256(payload));
  const salted = createHmac("sha256", Buffer.from(SEAL.salt, "hex"));
  expect(predicate).toMatchObject({
    evidence: salted.update(`evidence\0${sha256(canonicalize(PASSING)!)}`).digest("hex"),
    task: { admitted: true, proven: true, approved: false },
    counts: { runs: 3, hidden: { total: 1, passed: 1 } },
    sandbox: { name: "bubblewrap", limitedBy: "rlimit", timeZone: "UTC", hashSeed: 0 },
    terms: null,
    policy: null,
  });
});

test("it holds neither the salt, nor a hidden test's name, nor a plain digest of the evidence", async () => {
  const { text, payload } = await issue(judgementOf());
  for (const secret of [SEAL.salt, "test_two", "test_value", sha256(canonicalize(PASSING)!)]) {
    expect(text + payload.toString()).not.toContain(secret);
  }
});

test("a task that was not admitted gets a receipt without runs or an environment", async () => {
  const evidence = { ...PASSING, screening: "not_admitted", runs: [] } as const;
  const { predicate } = await issue(judgementOf(evidence, { seal: { ...SEAL, admitted: false, environment: null } }));
  expect(predicate).toMatchObject({
    reason: "TASK_NOT_ADMITTED",
    task: { admitted: false, proven: false },
    environment: null,
    counts: { runs: 0 },
  });
});

test("no patch can make its receipt large or unsignable", async () => {
  const setAside = Array.from({ length: 5000 }, () => `\ud800${"\u0001".repeat(4000)}`);
  const { text, predicate } = await issue(judgementOf(PASSING, { setAside, repairs: Array(900).fill("CRLF") }));
  expect(predicate.candidate).toMatchObject({ repairs: ["CRLF"], setAside: { total: 5000 } });
  expect(predicate.candidate.setAside.paths).toEqual(Array(50).fill(`\ufffd${"\u0001".repeat(198)}…`));
  expect(text.length).toBeLessThan(100_000);
});

test("a receipt that would not verify is withheld", async () => {
  const decision = { verdict: "FAIL", reason: "BUG_NOT_FIXED" } as const;
  await expect(issue(judgementOf(PASSING, { decision }))).rejects.toThrow(/withheld.*does not fit/);
});

test("@sigstore/core accepts the envelope's signature unchanged", async () => {
  const { list, envelope, payload } = await issue(judgementOf());
  const x = Buffer.from(list.keys[0]!.publicKey, "hex").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const signature = Buffer.from(envelope.signatures[0].sig, "base64");
  const accepts = (body: Buffer) =>
    sigstoreCrypto.verify(dsse.preAuthEncoding(envelope.payloadType, body), key, signature);
  expect(accepts(payload)).toBe(true);
  expect(accepts(Buffer.from(payload.toString().replace("PASS", "FAIL")))).toBe(false);
});
