import { afterAll, beforeAll, expect, test } from "vitest";
import { showHold } from "../../services/gate/steps/review-job.js";
import { correctNext } from "../../services/jobs/challenge/correct.js";
import { insertPass } from "../../services/jobs/challenge/start-pass.js";
import { catchUp } from "../../services/jobs/life/catch-up.js";
import { disputeStatement } from "../../services/jobs/records/disputes.js";
import { openServiceKeys } from "../../services/signing/keys/open-service-keys.js";
import type { Refusal } from "../../services/verdict/diagnostic.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { verdictDigest } from "../../verifier-js/format/settlement.js";
import { jobId } from "../../verifier-js/format/terms.js";
import { RIGHT, WRONG } from "../gate/small-task.js";
import { AS, refusalOf } from "../gate/world.js";
import { wallets } from "../support/chain.js";
import { client, type JobWorld, openJobWorld } from "./job-world.js";

let w: JobWorld;
beforeAll(async () => void (w = await openJobWorld("chain")), 300_000);
afterAll(() => w?.close());

const stolenKey = async () => (await openServiceKeys(w.home, new Date())).settlement;
const hintOf = (work: Promise<unknown>): Promise<unknown> =>
  work.catch(({ diagnostic }: Refusal) => `${diagnostic.code}: ${diagnostic.hint}`);

test("parties send their own transactions, and the service follows them to the payout", async () => {
  const [job, agent] = [await w.open(), await w.newAgent()];
  const { id, terms } = job;
  expect(await hintOf(w.ask(client, "fundJob", id))).toMatch(/^SEND_ON_CHAIN: .*`fixbond job fund /);
  await w.fund(job);
  // The agent knows of the funding before the service does.
  expect(await hintOf(w.ask(agent, "claimJob", id))).toMatch(`\`fixbond job claim ${id}\``);
  expect((await w.ask(client, "fundJob", id)).state).toBe("open");
  await w.send(agent.wallet, { type: "claim", job: terms });
  expect((await w.ask(agent, "submitPatch", id, { body: RIGHT })).committed).toBe(false);
  expect([(await w.ask(agent, "claimJob", id)).state, await w.queued(id)]).toEqual(["claimed", 0]);
  await w.send(agent.wallet, { type: "submit", job: terms, patch: sha256(RIGHT) });
  await w.drive();
  await w.work(id);
  await w.drive();

  const dispute = () => w.ask(client, "disputeJob", id, { body: { statement: "It is slow." } });
  expect(await refusalOf(dispute())).toBe("SEND_ON_CHAIN");
  expect(await disputeStatement(w.parts, id)).toBeNull();
  await w.send(wallets.client, { type: "dispute", job: terms });
  expect([(await dispute()).hold, await disputeStatement(w.parts, id)]).toEqual(["dispute", "It is slow."]);
  await w.skip(5000);
  await w.drive();
  expect(await w.timeline(id)).toBe("created funded claimed submitted queued running signing judged held settled");
  expect((await w.escrow.balances(agent.address!)).credit).toBe("1070");
});

test("a patch that follows its digest is queued at once, and a reorganisation takes the job back", async () => {
  const { id, terms, agent } = await w.claimed();
  const snapshot = await w.chain!.rpc("evm_snapshot", []);
  await w.send(agent.wallet, { type: "submit", job: terms, patch: sha256(RIGHT) });
  expect((await w.ask(agent, "submitPatch", id, { body: RIGHT })).committed).toBe(true);
  expect([(await w.view(id)).stage, await w.queued(id)]).toEqual(["queued", 1]);

  await w.chain!.rpc("evm_revert", [snapshot]);
  await w.skip(1);
  await w.drive();
  expect([await w.view(id), await w.queued(id)]).toMatchObject([{ state: "claimed", stage: null, patch: null }, 0]);
  await w.skip(2000);
  await w.drive();
  expect(await w.timeline(id)).toBe("created funded claimed submitted queued claimed settled");
});

test("the runs of a patch that a reorganisation took back say nothing of the next one", async () => {
  const { id, terms, agent } = await w.claimed();
  for (const body of [RIGHT, WRONG]) await w.ask(agent, "submitPatch", id, { body });
  const snapshot = await w.chain!.rpc("evm_snapshot", []);
  await w.send(agent.wallet, { type: "submit", job: terms, patch: sha256(RIGHT) });
  await catchUp(w.parts);
  await w.work(id);

  await w.chain!.rpc("evm_revert", [snapshot]);
  await w.skip(1);
  await w.send(agent.wallet, { type: "submit", job: terms, patch: sha256(WRONG) });
  await w.drive();
  expect(await w.view(id)).toMatchObject({ patch: sha256(WRONG), verdict: "INCONCLUSIVE", counts: { runs: 0 } });
  expect(await showHold(w.gate, AS.reviewer, id)).toMatchObject({ patch: WRONG, report: undefined });
});

test("a challenge's freeze that a reorganisation took back is sent again, with no second erratum", async () => {
  const { id, terms, agent } = await w.claimed();
  await w.ask(agent, "submitPatch", id, { body: RIGHT });
  await w.send(agent.wallet, { type: "submit", job: terms, patch: sha256(RIGHT) });
  await catchUp(w.parts);
  await w.work(id);
  await w.drive();
  const { db } = w.parts;
  await insertPass(db, { id, asked_by: null, budget: 1, task: null, job: null, started_at: new Date() });
  const subject = { task: terms.task, job: id, expected: "PASS", isolation: "bubblewrap" } as const;
  const result = { result: "contradicted", reason: "VERDICT_NOT_REPRODUCED", created_at: new Date() } as const;
  await db
    .insertInto("challenges")
    .values({ id, pass: id, ...subject, ...result })
    .execute();
  await db.insertInto("corrections").values({ challenge: id, job: id }).execute();

  const snapshot = await w.chain!.rpc("evm_snapshot", []);
  await correctNext(w.parts);
  expect((await w.view(id)).hold).toBe("freeze");
  await w.chain!.rpc("evm_revert", [snapshot]);
  await w.skip(1);
  await w.drive();
  expect((await w.view(id)).state).toBe("judged");
  await correctNext(w.parts);
  expect((await w.view(id)).hold).toBe("freeze");
  expect(await db.selectFrom("gate_errata").select("job").execute()).toEqual([{ job: id }]);
  await w.skip(5000);
  await w.drive();
});

test("a thief's terms are ignored and its verdict is frozen, and revoking the key closes its open jobs", async () => {
  const thief = await stolenKey();
  const forged = w.termsWith();
  await w.send(wallets.client, { type: "fund", terms: forged, signature: await thief.signDigest(jobId(forged)) });
  const [{ id, terms, agent }, open] = [await w.claimed(), await w.open()];
  await w.fund(open);
  const verdict = { job: id, patch: sha256(RIGHT), payee: agent.address!, verdict: "PASS", receipt: id } as const;
  await w.send(agent.wallet, { type: "submit", ...verdict });
  const signature = await thief.signDigest(verdictDigest(terms, verdict));
  await w.send(agent.wallet, { type: "postVerdict", ...verdict, signature });
  await w.drive();
  expect(await refusalOf(w.view(jobId(forged)))).toBe("JOB_NOT_FOUND");
  expect(await w.view(id)).toMatchObject({ state: "held", hold: "freeze", verdict: "PASS", reason: null });
  expect(w.logs.join()).toMatch(/this database never signed[^]*the gate never signed/);

  const listed = async () => (await w.ask(undefined, "listJobs")).items.map((job) => job.id);
  expect(await listed()).toEqual([open.id]);
  await w.send(wallets.admin, { type: "revokeKey", key: thief.address });
  expect(await refusalOf(w.ask(agent, "claimJob", open.id))).toBe("KEY_REVOKED");
  expect([await listed(), (await w.view(id)).keyRevoked]).toEqual([[], true]);
  await w.skip(5000);
  await w.drive();
  expect((await w.view(id)).outcome).toBe("unwind");
});
