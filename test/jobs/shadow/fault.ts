import { sql } from "kysely";
import { expect, test } from "vitest";
import { signTerms } from "../../../services/gate/steps/open-job.js";
import { catchUp } from "../../../services/jobs/life/catch-up.js";
import { driveJob } from "../../../services/jobs/life/drive-job.js";
import { watchUptime } from "../../../services/jobs/life/uptime.js";
import { takeDueJob } from "../../../services/jobs/life/leases.js";
import type { Parts } from "../../../services/jobs/parts.js";
import { ledgerName } from "../../../services/jobs/records/ledger-cursor.js";
import { sha256 } from "../../../services/verdict/tree/tree.js";
import { jobId } from "../../../verifier-js/format/terms.js";
import { RIGHT } from "../../gate/small-task.js";
import { AS, refusalOf } from "../../gate/world.js";
import { wallets } from "../../support/chain.js";
import { client } from "../job-world.js";
import type { Scene } from "./moves.js";

export function faultTests(w: Scene): void {
  test("an outage begins a missing patch's grace anew, and with no room left for that the job unwinds", async () => {
    const [early, patient, absent] = [await w.claimed(), await w.claimed(), await w.claimed()];
    const commit = ({ id, agent }: typeof early) =>
      w.send(agent.wallet, { type: "submit", job: id, patch: sha256(RIGHT) });
    await commit(early);
    await w.drive();
    await w.skip(1000);
    await Promise.all([patient, absent].map(commit));
    w.restart();
    await w.pass(1500);
    await w.pass(599);
    expect(await w.view(early.id)).toMatchObject({ outcome: "unwind", verdict: null });
    await w.ask(patient.agent, "submitPatch", patient.id, { body: RIGHT });
    await w.work(patient.id);
    expect((await w.view(absent.id)).stage).toBe("awaiting_patch");
    await w.pass(1);
    expect([(await w.view(patient.id)).verdict, (await w.view(absent.id)).verdict]).toEqual(["PASS", "FAIL"]);
  });

  test("three servers at once record each event once, sign one receipt and send one payout", async () => {
    const { id, agent } = await w.claimed();
    const servers = [w.server(), w.server(), w.server()];
    await Promise.all(servers.map(catchUp));
    await w.ask(agent, "submitPatch", id, { body: RIGHT });
    await w.work(id, true);
    await Promise.all(servers.map(w.drive));
    await w.skip(4000);
    await Promise.all(servers.map(w.drive));
    expect(await w.timeline(id)).toBe("created funded claimed submitted queued signing judged settled");
    const signed = ["receipt.sign", "settlement.sign", "verdict.post", "payout.send"].map((type) => `allow ${type}`);
    expect((await w.decisions(id)).slice(-5)).toEqual(["allow evidence.submit", ...signed]);
  });

  test("a page of events that fails half way leaves no trace, and is read again", async () => {
    const { id } = await w.claimed();
    let events = 0;
    const clock = (): Date => {
      if (++events === 2) throw new Error("Cut off.");
      return new Date();
    };
    await expect(catchUp(w.server({ clock }))).rejects.toThrow("Cut off.");
    expect(await w.timeline(id)).toBe("created");
    await catchUp(w.parts);
    expect(await w.timeline(id)).toBe("created funded claimed");
  });

  test("a dead server's job waits for its lease, and an outage of the ledger stays out of the journal", async () => {
    const { id } = await w.ran();
    const before = await w.decisions(id);
    const endLease = () =>
      w.db
        .updateTable("jobs")
        .set({ leased_until: sql`now()` })
        .where("id", "=", id)
        .execute();
    expect((await takeDueJob(w.db, ledgerName(w.escrow.ledger)))?.id).toBe(id);
    await w.db
      .updateTable("jobs")
      .set({ leased_until: sql`'infinity'` })
      .where("id", "=", id)
      .execute();
    await w.drive();
    await endLease();
    const cut = w.server({ escrow: { ...w.escrow, now: () => Promise.reject(new Error("No answer.")) } });
    await expect(driveJob(cut, (await takeDueJob(w.db, ledgerName(w.escrow.ledger)))!, watchUptime())).rejects.toThrow(
      "No answer.",
    );
    expect(await w.decisions(id)).toEqual(before);
    await endLease();
    await w.drive();
    expect((await w.view(id)).verdict).toBe("PASS");
  });

  test("a failing job backs off and holds up no other, and goes on from where it stopped", async () => {
    const [failing, other] = [await w.ran(), await w.ran()];
    let attempts = 0;
    const act: Parts["gate"]["act"] = (action, material) => {
      if (action.type !== "verdict.post" || !Object.values(action.parameters).includes(failing.id))
        return w.gate.act(action, material);
      attempts++;
      return Promise.reject(new Error(`${RIGHT}`));
    };
    const row = w.db.updateTable("jobs").where("id", "=", failing.id);
    await row.set({ failures: 8 }).execute();
    for (let time = 0; time < 3; time++) await w.drive(w.server({ gate: { ...w.gate, act } }));
    expect([attempts, (await w.view(other.id)).state]).toEqual([1, "judged"]);
    expect(w.logs.join()).toContain(failing.id);
    expect(w.logs.join()).not.toContain("VALUE");
    // Released but not posted: only its agent may have it yet.
    expect(await refusalOf(w.ask(failing.agent, "getReceipt", failing.id))).toBe("no failure");
    expect(await refusalOf(w.ask(client, "getReceipt", failing.id))).toBe("RECEIPT_NOT_FOUND");

    await row.set({ retry_at: sql`retry_at - interval '256 seconds'` }).execute();
    await w.drive();
    expect((await w.view(failing.id)).verdict).toBe("PASS");
    expect((await w.decisions(failing.id)).filter((entry) => entry.endsWith(".sign"))).toHaveLength(2);
  });

  test("terms that were signed without a job's record are left to the operator's commands", async () => {
    const terms = w.termsWith();
    await w.send(wallets.client, { type: "fund", ...(await signTerms(w.gate, AS.operator, terms)) });
    await w.pass(1000);
    expect(await refusalOf(w.view(jobId(terms)))).toBe("JOB_NOT_FOUND");
    expect((await w.escrow.job(terms))?.state).toBe("open");
  });
}
