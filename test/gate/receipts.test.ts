import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { afterAll, afterEach, beforeAll, expect, inject, test } from "vitest";
import { NO_DIGEST } from "../../services/gate/actions/value-types.js";
import { findReceipt } from "../../services/gate/records/receipts.js";
import { secondCheckRates } from "../../services/gate/records/second-check-rates.js";
import { openSecondCheck } from "../../services/gate/second-check/open-second-check.js";
import type { SecondCheck } from "../../services/gate/second-check/second-check.js";
import { issueReceipt, postVerdict, uploadPatch } from "../../services/gate/steps/judge-job.js";
import { startRun, submitEvidence } from "../../services/gate/steps/run-job.js";
import { addNewKey, developmentRoot } from "../../services/signing/keys/development-keys.js";
import { activeKeys, withKey, withRevoked } from "../../services/signing/keys/key-changes.js";
import { KeyStore } from "../../services/signing/keys/key-store.js";
import { publishList } from "../../services/signing/keys/publish-list.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { formatTime } from "../../verifier-js/format/scalars.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { RIGHT, WRONG } from "./small-task.js";
import { AS, openWorld, refusalOf, runOnce, type TestJob, type World } from "./world.js";

let world: World;
let stopped: SecondCheck;
beforeAll(async () => {
  world = await openWorld("shadow");
  stopped = await openSecondCheck({ home: inject("home"), env: {} });
  await stopped.close();
});
afterEach(() => world.reset());
afterAll(() => world.close());

const issue = (job: TestJob) => issueReceipt(world.gate, AS.service, job.id);
const verified = ({ text }: { text: string }) => verifyReceipt(text, { root: world.root });
const checkWith = (changes: Partial<SecondCheck>): void =>
  void (world.hooks.secondCheck = async () => ({ ...world.python, ...changes }));
const sign = (job: TestJob, receipt = NO_DIGEST) =>
  world.gate.act({ type: "receipt.sign", parameters: { job: job.id, receipt }, context: AS.service });

/** The real verifier, shown evidence that does not bear the verdict out. */
const misled: Partial<SecondCheck> = {
  checkVerdict: (proposal) => world.python.checkVerdict({ ...proposal, evidence: { ...proposal.evidence, runs: [] } }),
};

test("the steps come in the design's order", async () => {
  const job = await world.job();
  await job.run();
  const seen: Record<string, string[]> = {};
  const noting =
    <Name extends "checkVerdict" | "checkSignature" | "checkReceipt">(name: Name) =>
    async (question: never) => {
      const stored = Object.entries((await findReceipt(world.db, job.id)) ?? {});
      seen[name] = stored.filter(([, value]) => value !== null).map(([part]) => part);
      return world.python[name](question) as never;
    };
  checkWith({
    checkVerdict: noting("checkVerdict"),
    checkSignature: noting("checkSignature"),
    checkReceipt: noting("checkReceipt"),
  } as Partial<SecondCheck>);
  expect(verified(await issue(job))).toMatchObject({ valid: true, verdict: "PASS" });
  expect(seen).toEqual({
    checkVerdict: [],
    checkSignature: ["payload", "entry", "envelope"],
    checkReceipt: ["payload", "entry", "envelope", "settlement"],
  });
});

test("a disagreement holds the job, is a security event, and shows in the rates", async () => {
  const job = await world.job();
  const before = await secondCheckRates(world.db);
  checkWith(misled);
  expect(verified(await job.judge())).toMatchObject({ verdict: "INCONCLUSIVE", reason: "SECOND_CHECK_DISAGREED" });
  expect(await job.read()).toMatchObject({ state: "held", hold: "inconclusive" });
  expect((await job.story()).slice(3)).toEqual([
    "disagree second_check",
    "allow receipt.sign",
    "allow hold.sign",
    "allow verdict.post",
  ]);
  expect((await job.entries())[3]).toMatchObject({ event_type: "security", parameters: { channel: "evidence" } });
  const { verdict } = await secondCheckRates(world.db);
  const all = before.verdict.agree + before.verdict.disagree + before.verdict.unsure + 1;
  expect(verdict).toMatchObject({ disagree: before.verdict.disagree + 1, consensus: before.verdict.agree / all });
  expect((await secondCheckRates(world.db, new Date(Date.now() + 60_000))).verdict.consensus).toBeNull();
});

test("a disagreement stands although a crash came before the payload was stored", async () => {
  const job = await world.job();
  await job.run();
  checkWith({
    async checkVerdict(proposal) {
      world.hooks.beforeReading = () => Promise.reject(new Error("crashed"));
      return misled.checkVerdict!(proposal);
    },
  });
  expect(await refusalOf(issue(job))).toContain("crashed");
  world.reset();
  expect(verified(await issue(job))).toMatchObject({ reason: "SECOND_CHECK_DISAGREED" });
});

test.each([
  ["has stopped", async () => stopped],
  ["cannot start", () => Promise.reject(new Error("no Python"))],
])("when the verifier %s, a hold is still issued and posted", async (_, secondCheck) => {
  const job = await world.job();
  world.hooks.secondCheck = secondCheck;
  expect(verified(await job.judge(WRONG))).toMatchObject({ valid: true, reason: "SECOND_CHECK_UNSURE" });
  expect(await job.read()).toMatchObject({ state: "held", verdict: "INCONCLUSIVE" });
  expect((await job.story()).filter((line) => line === "unsure second_check")).toHaveLength(3);
  expect((await secondCheckRates(world.db)).verdict.uncertainty).toBeGreaterThan(0);
});

test.each([
  ["checkSignature", "settlement.sign", "RULES_BROKEN second_check_agrees"],
  ["checkReceipt", "verdict.post", "RULES_BROKEN receipt_was_signed verdict_was_signed"],
] as const)("a PASS stays inside while %s does not agree, and keeps its bytes", async (check, next, denial) => {
  const job = await world.job();
  await job.run();
  checkWith({ [check]: stopped[check] });
  expect(await refusalOf(issue(job))).toBe("RECEIPT_WITHHELD");
  const receipt = sha256((await findReceipt(world.db, job.id))!.payload);
  const parameters = { job: job.id, patch: sha256(RIGHT), payee: job.agent.address, verdict: "PASS", receipt } as const;
  expect(await refusalOf(world.gate.act({ type: next, parameters, context: AS.service }))).toBe(denial);
  world.reset();
  expect(verified(await issue(job))).toMatchObject({ valid: true, verdict: "PASS", id: receipt });
});

test("a caller cannot choose the receipt, the verdict or the payee", async () => {
  const job = await world.job();
  expect(await refusalOf(sign(job))).toBe("NOT_SUBMITTED");
  await uploadPatch(world.gate, job.asAgent, job.id, WRONG);
  await job.commit(WRONG);
  expect(await refusalOf(sign(job))).toBe("NOT_RUN");
  await job.work();
  expect(await refusalOf(sign(job, sha256("mine")))).toBe("RECEIPT_UNKNOWN");
  const message = await sign(job);
  const settle = (type: "settlement.sign" | "hold.sign", changes: Partial<typeof message>) =>
    refusalOf(world.gate.act({ type, parameters: { ...message, ...changes }, context: AS.service }));
  expect(await settle("settlement.sign", { verdict: "PASS" })).toBe("RULES_BROKEN verdict_is_the_receipts");
  expect(await settle("hold.sign", { verdict: "INCONCLUSIVE" })).toBe("RULES_BROKEN verdict_is_the_receipts");
  expect(await settle("settlement.sign", { payee: job.terms.client })).toBe("RULES_BROKEN payee_is_claiming_agent");
  expect(await refusalOf(sign(job, message.receipt))).toBe("RULES_BROKEN one_receipt");
});

test.each([
  [1, "no failure"],
  [3000, "CERTIFICATE_EXPIRED"],
])("%i s between decision and execution gives: %s", async (seconds, expected) => {
  const job = await world.job();
  await job.run();
  const parameters = await sign(job);
  let readings = 0;
  world.hooks.beforeReading = async () => ++readings === 2 && world.skip(seconds);
  expect(await refusalOf(world.gate.act({ type: "settlement.sign", parameters, context: AS.service }))).toBe(expected);
  expect((await findReceipt(world.db, job.id))!.settlement !== null).toBe(seconds === 1);
});

test("a digest with no patch behind it gets a FAIL, but only after the grace period", async () => {
  const job = await world.job();
  const broken = Buffer.from(RIGHT.toString().replace("-VALUE = 1", "-OTHER = 1"));
  await job.commit(broken);
  expect(await refusalOf(uploadPatch(world.gate, job.asAgent, job.id, broken))).toMatch(/^PATCH_/);
  expect(await refusalOf(job.work())).toBe("PATCH_NOT_UPLOADED");
  await world.skip(599);
  expect(await refusalOf(issue(job))).toBe("PATCH_AWAITED");
  await world.skip(1);
  const receipt = await issue(job);
  expect(verified(receipt)).toMatchObject({ valid: true, verdict: "FAIL", reason: "NO_ACCEPTABLE_PATCH" });
  await postVerdict(world.gate, AS.service, receipt.message);
  expect((await job.story()).slice(0, 3)).toEqual(["deny patch.submit", "deny candidate.run", "deny receipt.sign"]);
});

test.each([
  [RIGHT, "ALL_TESTS_PASSED"],
  [WRONG, "CANDIDATE_UNSTABLE"],
])("a retry after a sandbox fault keeps the runs that finished (%#)", async (behavesLike, reason) => {
  const job = await world.job();
  world.hooks.runCandidate = async (sealed) => {
    world.reset();
    const report = await runOnce(sealed, behavesLike);
    return { ...report, runs: [...report.runs, { ending: "sandbox_fault", milliseconds: 1, tests: [] }] };
  };
  await job.run();
  expect(verified(await issue(job))).toMatchObject({ valid: true, reason });
});

test("of two attempts that overlap, neither is discarded", async () => {
  const job = await world.job();
  world.hooks.runCandidate = async (sealed) => {
    world.hooks.runCandidate = () => runOnce(sealed, WRONG);
    await job.work();
    return runOnce(sealed, RIGHT);
  };
  await job.run();
  expect(verified(await issue(job))).toMatchObject({ valid: true, reason: "CANDIDATE_UNSTABLE" });
});

test("a process whose run outlasts another's receipt goes on to that receipt", async () => {
  const job = await world.job();
  world.hooks.runCandidate = async (sealed) => {
    world.reset();
    await job.work();
    await issue(job);
    return runOnce(sealed, RIGHT);
  };
  expect(verified(await job.judge())).toMatchObject({ valid: true, verdict: "PASS" });
  expect(await job.story()).toContain("deny evidence.submit");
});

test("hidden tests are not shown for a job whose terms the gate never signed", async () => {
  const job = await world.job();
  checkWith(misled);
  await job.judge();
  // As if a thief had signed them with the settlement key.
  await world.db.deleteFrom("gate_terms").where("job", "=", job.id).execute();
  const parameters = { job: job.id, task: world.task };
  const shown = world.gate.act({ type: "hidden_tests.show", parameters, context: AS.reviewer });
  expect(await refusalOf(shown)).toBe("RULES_BROKEN terms_are_ours");
});

test("no payload is stored that the receipt key is too new to sign, so a retry still gets a receipt", async () => {
  const job = await world.job();
  await job.run();
  checkWith({
    async checkVerdict(proposal) {
      // Times are in whole seconds.
      await sleep(1100);
      await replaceReceiptKey(new Date());
      return world.python.checkVerdict(proposal);
    },
  });
  expect(await refusalOf(issue(job))).toBe("NO_SIGNING_KEY");
  expect(await findReceipt(world.db, job.id)).toBeUndefined();
  world.reset();
  expect(verified(await issue(job))).toMatchObject({ valid: true, verdict: "PASS" });
});

/** As a production root does it: unlike a development key, the new one is valid only from `now`. */
function replaceReceiptKey(now: Date): Promise<unknown> {
  return KeyStore.locked(world.home, async (store) => {
    const trust = (await store.installed())!;
    const { keys, serial } = trust.list;
    const kept = withRevoked(keys, activeKeys(keys, "service")[0]!.id, undefined);
    const next = withKey(kept, await addNewKey(store, "service"), "service", formatTime(now), undefined);
    const root = (await developmentRoot(store, trust))!;
    return publishList(store, root, { ...trust.list, serial: serial + 1, keys: next }, now);
  });
}

test("if the journal cannot be written, nothing is stored, signed or sent", async () => {
  const job = await world.job();
  const { db, gate } = world;
  const records = async () =>
    JSON.stringify([
      await db.selectFrom("gate_certificates").select("id").orderBy("id").execute(),
      await db.selectFrom("gate_terms").select("job").orderBy("job").execute(),
      await db.selectFrom("gate_uploads").select("patch").where("job", "=", job.id).execute(),
      await db.selectFrom("gate_runs").select("fault").where("job", "=", job.id).execute(),
      await findReceipt(db, job.id),
      await job.read(),
    ]);
  async function onlyWithJournal<T>(step: () => Promise<T>): Promise<T> {
    const before = await records();
    await sql`alter table journal_entries add constraint shut check (false) not valid`.execute(db);
    const refusal = await refusalOf(step());
    await sql`alter table journal_entries drop constraint shut`.execute(db);
    expect(refusal).toBe("JOURNAL_UNWRITABLE");
    expect(await records()).toBe(before);
    return step();
  }
  await job.commit(RIGHT);
  await onlyWithJournal(() => gate.act({ type: "terms.sign", parameters: world.termsWith(), context: AS.client }));
  await onlyWithJournal(() => uploadPatch(gate, job.asAgent, job.id, RIGHT));
  const { run, sealed, patch } = (await onlyWithJournal(() => startRun(gate, AS.worker, job.id)))!;
  const report = await runOnce(sealed, patch);
  await onlyWithJournal(() => submitEvidence(gate, AS.worker, { job: job.id, run }, report));
  const message = await onlyWithJournal(() => sign(job));
  await onlyWithJournal(() => issue(job));
  await onlyWithJournal(() => postVerdict(gate, AS.service, message));
  expect(await job.read()).toMatchObject({ verdict: "PASS" });
});
