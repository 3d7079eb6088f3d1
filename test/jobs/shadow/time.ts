import { expect, test } from "vitest";
import { listHeldJobs } from "../../../services/jobs/records/list-jobs.js";
import { sha256 } from "../../../services/verdict/tree/tree.js";
import { RIGHT } from "../../gate/small-task.js";
import { refusalOf } from "../../gate/world.js";
import { client, reviewer } from "../job-world.js";
import type { Scene } from "./moves.js";

export function timeTests(w: Scene): void {
  test("lapses unfunded terms, and times out open and claimed jobs", async () => {
    const [unfunded, open, cancelled, claimed] = [await w.open(), await w.open(), await w.open(), await w.claimed()];
    await Promise.all([w.fund(open), w.fund(cancelled)]);
    for (let time = 0; time < 2; time++)
      expect((await w.ask(client, "cancelJob", cancelled.id)).outcome).toBe("unwind");
    await w.pass(2000);
    expect(await w.timeline(unfunded.id)).toBe("created lapsed");
    expect(await refusalOf(w.ask(client, "fundJob", unfunded.id))).toBe("TOO_LATE");
    expect([(await w.view(open.id)).outcome, (await w.view(claimed.id)).outcome]).toEqual(["unwind", "refund"]);
  });

  test("fails a digest with no patch after its grace, and holds a job that never ran", async () => {
    await w.drive();
    const [absent, stuck, later] = [await w.claimed(), await w.claimed(), await w.claimed()];
    await w.send(absent.agent.wallet, { type: "submit", job: absent.id, patch: sha256(RIGHT) });
    await w.ask(stuck.agent, "submitPatch", stuck.id, { body: RIGHT });
    await w.pass(599);
    expect((await w.view(absent.id)).stage).toBe("awaiting_patch");
    await w.ask(later.agent, "submitPatch", later.id, { body: RIGHT });
    await w.pass(1);
    expect(await w.view(absent.id)).toMatchObject({ verdict: "FAIL", reason: "NO_ACCEPTABLE_PATCH" });
    await w.pass(1649);
    expect((await w.view(stuck.id)).stage).toBe("queued");
    await w.pass(1);
    expect(await w.view(stuck.id)).toMatchObject({ state: "held", verdict: "INCONCLUSIVE" });
    expect(await w.queued(stuck.id)).toBe(0);

    await w.pass(599);
    const first = await listHeldJobs(w.parts, reviewer, { limit: 1 });
    const second = await listHeldJobs(w.parts, reviewer, { limit: 1, cursor: first.next! });
    expect([...first.items, ...second.items].map(({ id }) => id).concat(second.next ?? [])).toEqual([
      stuck.id,
      later.id,
    ]);
    expect((await listHeldJobs(w.parts, { ...reviewer, address: client.address }, { limit: 9 })).items).toEqual([]);
    await w.decide(later.id, "pay", "It is right.");
    expect((await w.view(later.id, client)).decision?.reasonText).toBe("It is right.");
    await w.pass(5000);
    expect((await w.view(stuck.id)).outcome).toBe("unwind");
  });
}
