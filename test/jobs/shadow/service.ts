import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { setAddressOfAccount } from "../../../services/gate/records/people.js";
import type { Parts } from "../../../services/jobs/parts.js";
import { disputeStatement } from "../../../services/jobs/records/disputes.js";
import { erase } from "../../../services/jobs/tasks/erase.js";
import { sha256 } from "../../../services/verdict/tree/tree.js";
import { RIGHT, WRONG } from "../../gate/small-task.js";
import { refusalOf } from "../../gate/world.js";
import { testWallet } from "../../support/chain.js";
import { client } from "../job-world.js";
import type { Scene } from "./moves.js";

export function serviceTests(w: Scene): void {
  test("a right patch is paid, each answer shows its own effect, and each repeat is harmless", async () => {
    const agent = await w.newAgent();
    const { id, state, bugReport } = await w.open();
    expect([state, bugReport]).toEqual(["unfunded", expect.stringContaining("The value should be 2.")]);
    for (let time = 0; time < 2; time++) expect(await w.ask(client, "fundJob", id)).toMatchObject({ state: "open" });
    expect((await w.ask(agent, "downloadJob", id)).content.length).toBeGreaterThan(100);
    for (let time = 0; time < 2; time++) {
      expect(await w.ask(agent, "claimJob", id)).toMatchObject({ state: "claimed", agent: agent.address });
    }
    expect(await refusalOf(w.ask(agent, "submitPatch", id, { body: Buffer.from("No patch.\n") }))).toMatch(/^PATCH_/);
    const taken = { patch: sha256(RIGHT), repairs: [], setAside: [], committed: true };
    expect(await w.ask(agent, "submitPatch", id, { body: RIGHT })).toEqual(taken);
    expect([(await w.view(id)).stage, await w.queued(id)]).toEqual(["queued", 1]);
    expect(await refusalOf(w.ask(agent, "submitPatch", id, { body: WRONG }))).toBe("ALREADY_SUBMITTED");
    expect(await refusalOf(w.ask(agent, "getReceipt", id))).toBe("RECEIPT_NOT_FOUND");
    expect(await refusalOf(w.ask(client, "downloadFix", id))).toBe("FIX_FORBIDDEN");

    await w.work(id);
    await w.drive();
    expect(await w.ask(agent, "submitPatch", id, { body: RIGHT })).toEqual(taken);
    const judged = await w.ask(undefined, "getJob", id);
    expect(judged).toMatchObject({ state: "judged", verdict: "PASS", counts: { hidden: { total: 1, passed: 1 } } });
    const stored = await w.db.selectFrom("gate_receipts").selectAll().where("job", "=", id).executeTakeFirstOrThrow();
    expect((await w.ask(undefined, "getReceipt", id)).content).toBe(stored.released);
    expect(`${Buffer.from((await w.ask(client, "downloadFix", id)).content)}`).toContain("+VALUE = 2");

    await w.pass(3999);
    expect((await w.view(id)).state).toBe("judged");
    await w.pass(1);
    expect(await w.timeline(id)).toBe("created funded claimed submitted queued running signing judged settled");
    expect([(await w.escrow.balances(agent.address!)).credit, await w.queued(id)]).toEqual(["1070", 0]);
  });

  test("a task is not erased over a fix that its client has never downloaded", async () => {
    const { id } = await w.ran();
    await w.drive();
    await w.pass(4000);
    const erasing = (discardFixes: boolean) => refusalOf(erase(w.parts, client, w.upload, discardFixes));
    // With a live job, the task outlasts this test.
    const live = await w.ask(client, "fundJob", (await w.open()).id);
    expect([await erasing(false), await erasing(true)]).toEqual(["FIX_NOT_FETCHED", "TASK_IN_USE"]);
    await w.ask(client, "downloadFix", id);
    expect(await erasing(false)).toBe("TASK_IN_USE");
    await w.ask(client, "cancelJob", live.id);
  });

  test("the client sees nothing of a failed patch, though it is disputed and decided", async () => {
    const secret = "tests/test_saxifrage.py";
    const patch = Buffer.from(`${WRONG}--- /dev/null\n+++ b/${secret}\n@@ -0,0 +1 @@\n+X = 1\n`);
    const { id, agent } = await w.ran(patch);
    expect((await w.ask(agent, "submitPatch", id, { body: patch })).setAside).toEqual([secret]);
    await w.drive();
    const { envelope } = JSON.parse((await w.ask(client, "getReceipt", id)).content as string);
    const { predicate } = JSON.parse(`${Buffer.from(envelope.payload, "base64")}`);
    expect([predicate.verdict, predicate.candidate.setAside]).toEqual(["FAIL", { total: 1, paths: [] }]);

    expect(await refusalOf(w.ask(client, "disputeJob", id))).toBe("WRONG_CALLER");
    for (const statement of ["It is right.", "Second thoughts."]) {
      expect(await w.ask(agent, "disputeJob", id, { body: { statement } })).toMatchObject({ hold: "dispute" });
    }
    expect(await disputeStatement(w.parts, id)).toBe("It is right.");
    await w.decide(id, "refund", `${secret} is no fix.`);
    expect((await w.view(id, agent)).decision?.reasonText).toContain(secret);
    expect(JSON.stringify([await w.view(id, client), await w.ask(client, "getTimeline", id)])).not.toContain(secret);
    expect(await refusalOf(w.ask(client, "downloadFix", id))).toBe("FIX_FORBIDDEN");
    expect(await w.timeline(id)).toMatch(/judged held decided settled$/);
  });

  test("attempts at one request open one job, wherever the first of them stopped", async () => {
    const request = { session: randomUUID(), body: { task: w.upload, bounty: "1000", fundWithin: 60 } };
    const signed = async () => (await w.db.selectFrom("gate_terms").select("job").execute()).map(({ job }) => job);
    const before = await signed();
    const gate = {
      ...w.gate,
      act: (...asked) => w.gate.act(...asked).then(() => Promise.reject(new Error("Died."))),
    } as Parts["gate"];
    await expect(w.ask(client, "openJob", undefined, { ...request, on: w.server({ gate }) })).rejects.toThrow("Died.");
    await w.skip(1);
    const { id } = await w.ask(client, "openJob", undefined, request);
    await w.skip(1);
    expect((await w.ask(client, "openJob", undefined, request)).id).toBe(id);
    expect([(await signed()).filter((job) => !before.includes(job)), await w.timeline(id)]).toEqual([[id], "created"]);
    await w.pass(60);
  });

  test("of two patches sent at once, one is committed and the other refused", async () => {
    const { id, agent } = await w.claimed();
    const sent = [RIGHT, WRONG].map((body) => refusalOf(w.ask(agent, "submitPatch", id, { body })));
    expect((await Promise.all(sent)).sort()).toEqual(["ALREADY_SUBMITTED", "no failure"]);
    await w.pass(3000);
  });

  test("an agent who has used its submissions cannot claim, and is told beforehand", async () => {
    const agent = await w.newAgent();
    for (const left of [3, 2, 1, 0]) {
      const { id } = await w.ask(client, "fundJob", (await w.open()).id);
      expect((await w.view(id, agent)).submissionsLeft).toBe(left);
      expect(await refusalOf(w.ask(agent, "claimJob", id))).toBe(left ? "no failure" : "SUBMISSIONS_USED");
      if (left) await w.ask(agent, "submitPatch", id, { body: WRONG });
    }
    await w.pass(3000);

    // With its jobs ended, the account may prove another wallet.
    const wallet = testWallet(`second of ${agent.name}`);
    await setAddressOfAccount(w.db, agent.name, wallet.address);
    const [same, { id }] = [{ ...agent, address: wallet.address }, await w.ask(client, "fundJob", (await w.open()).id)];
    expect((await w.view(id, same)).submissionsLeft).toBe(0);
    expect(await refusalOf(w.ask(same, "claimJob", id))).toBe("SUBMISSIONS_USED");
    await w.send(wallet, { type: "claim", job: id });
    expect(await refusalOf(w.ask(same, "submitPatch", id, { body: RIGHT }))).toBe("SUBMISSIONS_USED");
  });

  test("a claim that still awaits its patch counts, so an agent stakes no deposit that it must lose", async () => {
    const [agent, jobs] = [await w.newAgent(), [] as string[]];
    for (const left of [3, 2, 1, 0]) {
      const { id } = await w.ask(client, "fundJob", (await w.open()).id);
      jobs.push(id);
      const told = (await w.view(id, agent)).submissionsLeft;
      const claim = await refusalOf(w.ask(agent, "claimJob", id));
      expect([claim, told]).toEqual([left ? "no failure" : "SUBMISSIONS_USED", left]);
    }
    await w.ask(agent, "submitPatch", jobs[0], { body: WRONG });
    expect((await w.view(jobs[1]!, agent)).submissionsLeft).toBe(2);
    await w.pass(3000);
    expect((await w.view((await w.ask(client, "fundJob", (await w.open()).id)).id, agent)).submissionsLeft).toBe(2);
  });
}
