import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { issueReceipt } from "../../services/gate/steps/judge-job.js";
import { startRun, submitEvidence } from "../../services/gate/steps/run-job.js";
import type { RunReport } from "../../services/gate/tasks/interfaces.js";
import { admitWorker } from "../../services/jobs/fleet/admit-worker.js";
import { offeredIsolation, requireOffered } from "../../services/jobs/fleet/offered-isolation.js";
import { recordSources } from "../../services/jobs/metrics/record-sources.js";
import { FRONT } from "../../services/jobs/queue/front-of-queue.js";
import { decodeMaterial } from "../../services/jobs/queue/material.js";
import { openAllOffers } from "../../services/jobs/queue/open-all-offers.js";
import { requestWork } from "../../services/jobs/queue/request-work.js";
import type { Work } from "../../services/jobs/queue/work.js";
import { greet } from "../../services/jobs/worker/greet.js";
import { type Isolation, verifyReceipt } from "../../verifier-js/index.js";
import { RIGHT } from "../gate/small-task.js";
import { AS, refusalOf, runOnce } from "../gate/world.js";
import { coordinator } from "../queue/coordinator.js";
import { client, type JobWorld, openJobWorld, WINDOWS } from "./job-world.js";

const LEASES = { leaseSeconds: 600 };
const IMAGE = "1d".repeat(32);

let w: JobWorld;
beforeAll(async () => void (w = await openJobWorld("shadow")));
afterAll(() => w.close());
const workersLeave = () =>
  w.db
    .updateTable("workers")
    .set({ present_until: new Date(0) })
    .execute();
beforeEach(async () => void (await workersLeave()));

/** The gate knows a sandbox only by a worker's word. test/isolation runs the back ends themselves. */
const from = (name: Isolation, report: RunReport): RunReport => ({
  ...report,
  sandbox: { ...report.sandbox, name, ...(name !== "bubblewrap" && { image: IMAGE }) },
});

async function queued(isolation: Isolation): Promise<Work> {
  const job = await w.job({ isolation });
  await job.submit();
  await requestWork(w.db, { kind: "run", id: job.id });
  return { kind: "run", id: job.id };
}

test("terms demand only what a present worker has, and never less than the service's minimum", async () => {
  expect((await w.open()).terms.isolation).toBe("bubblewrap");
  expect(await refusalOf(w.open({ isolation: "container" }))).toBe("ISOLATION_UNAVAILABLE");
  await admitWorker(w.db, "boxed", "container", LEASES);
  expect(await refusalOf(w.open({ isolation: "microvm" }))).toBe("ISOLATION_UNAVAILABLE");
  const job = await w.open({ isolation: "container" });
  expect(job.terms.isolation).toBe("container");
  expect(await requireOffered(w.db, "bubblewrap", { minIsolation: "container" })).toBe("container");
  expect(await offeredIsolation(w.db, { minIsolation: "container" })).toEqual(["container"]);

  await workersLeave();
  expect(await refusalOf(w.ask(client, "fundJob", job.id))).toBe("ISOLATION_UNAVAILABLE");
  expect(await offeredIsolation(w.db, { minIsolation: "container" })).toEqual([]);
});

test("a worker below the minimum is refused, and an account cannot change its sandbox", async () => {
  const service = await coordinator(w, { ...LEASES, minIsolation: "container" });
  const worker = await service.account();
  expect(await refusalOf(greet(worker.client, "bubblewrap"))).toBe("SANDBOX_BELOW_MINIMUM");
  expect(await refusalOf(worker.client.takeLease({ body: {} }))).toBe("SANDBOX_BELOW_MINIMUM");
  expect(await greet(worker.client, "container")).toMatchObject({ worker: worker.name });
  expect(await refusalOf(worker.client.takeLease({ body: { sandbox: "microvm" } }))).toBe("SANDBOX_CHANGED");
});

test("only a worker that meets the terms gets the run, and the receipt names its sandbox and image", async () => {
  const service = await coordinator(w, LEASES);
  const [weak, strong] = [await service.account(), await service.account()];
  const offered = await queued("container");
  expect(await weak.client.takeLease({ body: { offered } })).toMatchObject({ taken: null });

  const lease = (await strong.client.takeLease({ body: { offered, sandbox: "microvm" } })).taken!;
  expect(await weak.client.takeMaterial({ body: lease })).toHaveLength(0);
  const material = decodeMaterial(await strong.client.takeMaterial({ body: lease }))!;
  if (material.kind !== "run") throw new Error("not a run");
  const report = from("microvm", await runOnce(material.sealed, material.patch));
  const names = { job: offered.id, attempt: material.attempt, lease: lease.lease };
  await strong.client.reportRun({ ...names, body: JSON.stringify(report) });

  const { text } = await issueReceipt(w.gate, AS.service, offered.id);
  expect(verifyReceipt(text, { root: w.root })).toMatchObject({
    valid: true,
    statement: {
      predicate: { verdict: "PASS", terms: { isolation: "container" }, sandbox: { name: "microvm", image: IMAGE } },
    },
  });
});

test("the gate grants no run to a weaker sandbox, and takes no evidence from one", async () => {
  const { id: job } = await queued("microvm");
  const start = (sandbox: Isolation) => startRun(w.gate, AS.worker, job, sandbox);
  expect(await refusalOf(start("container"))).toBe("RULES_BROKEN sandbox_meets_terms");
  const { run, sealed, patch } = (await start("microvm"))!;
  const report = await runOnce(sealed, patch);
  const submit = (sent: RunReport) => refusalOf(submitEvidence(w.gate, AS.worker, { job, run }, sent));
  expect(await submit(report)).toBe("RULES_BROKEN from_its_sandbox sandbox_meets_terms");
  expect(await submit({ ...report, sandbox: { ...report.sandbox, name: "microvm" } })).toBe("REPORT_INVALID");
  expect(await submit(from("microvm", report))).toBe("no failure");
});

test("work that no worker meets holds up no other, and a stronger worker is offered both", async () => {
  const service = await coordinator(w, LEASES);
  const stuck: Work[] = [];
  while (stuck.length <= FRONT) stuck.push(await queued("microvm"));
  const plain = await queued("bubblewrap");
  async function offersTo(sandbox: Isolation, count: number) {
    const offers = await openAllOffers(service.queueSettings, () => undefined, sandbox);
    onTestFinished(offers.close);
    await service.round("dispatch-work");
    const heard = [];
    while (heard.length < count) heard.push(...[await offers.next()].filter(Boolean));
    return heard;
  }
  expect(await offersTo("bubblewrap", 1)).toEqual([plain]);
  expect(new Set(await offersTo("microvm", FRONT + 1))).toEqual(new Set([plain, ...stuck.slice(0, FRONT)]));
});

test("a job whose workers have left is counted, then held, and costs neither party anything", async () => {
  const fleet = recordSources(w.parts).find(({ name }) => name === "fleet")!;
  const unstaffed = async () => (await fleet.read())[0]!.samples.filter(([, count]) => count > 0);
  await admitWorker(w.db, "guest", "microvm", LEASES);
  const [job, agent] = [await w.open({ isolation: "microvm" }), await w.newAgent()];
  await w.fund(job);
  await w.ask(agent, "claimJob", job.id);
  await w.ask(agent, "submitPatch", job.id, { body: RIGHT });
  expect(await unstaffed()).toEqual([]);
  await workersLeave();
  expect(await unstaffed()).toEqual([[{ isolation: "microvm" }, 1]]);

  await w.skip(WINDOWS.verdictWindow - 100);
  await w.drive();
  expect(await w.view(job.id)).toMatchObject({ state: "held", verdict: "INCONCLUSIVE" });
  await w.skip(job.terms.reviewWindow);
  await w.drive();
  expect(await w.view(job.id)).toMatchObject({ state: "settled", outcome: "unwind" });
});
