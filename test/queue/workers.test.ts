import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test, vi } from "vitest";
import type { Client } from "../../services/client/index.js";
import { MAX_FAULTS } from "../../services/gate/records/runs.js";
import { findUploadedTask } from "../../services/gate/records/uploaded-tasks.js";
import { issueReceipt } from "../../services/gate/steps/judge-job.js";
import { eraseTask, showScreening } from "../../services/gate/steps/own-task.js";
import { abandonScreening, uploadTask } from "../../services/gate/steps/screen-upload.js";
import { runForGate } from "../../services/gate/tasks/run-for-gate.js";
import { frontOfQueue } from "../../services/jobs/queue/front-of-queue.js";
import { decodeMaterial } from "../../services/jobs/queue/material.js";
import { cancelWork, requestWork } from "../../services/jobs/queue/request-work.js";
import { MAX_ATTEMPTS } from "../../services/jobs/queue/retries.js";
import type { Work } from "../../services/jobs/queue/work.js";
import { doAttempt } from "../../services/jobs/worker/do-attempt.js";
import { startChildWorker } from "../../services/jobs/worker/start-child-worker.js";
import { startWorker } from "../../services/jobs/worker/start-worker.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { MARKER, RIGHT, WRONG } from "../gate/small-task.js";
import { AS, openWorld, runOnce, screenOnce, type World } from "../gate/world.js";
import { CLI, command, fixbond } from "../support/command.js";
import { startRedis, type TestRedis } from "../support/redis.js";
import { openHost } from "../support/tasks.js";
import { coordinator, until } from "./coordinator.js";

/** A patch whose run lasts until it is stopped. */
const ENDLESS = Buffer.from(
  "--- a/value.py\n+++ b/value.py\n@@ -1 +1 @@\n-VALUE = 1\n+__import__('time').sleep(999)\n",
);

let world: World;
let redis: TestRedis;
beforeAll(async () => void ([world, redis] = await Promise.all([openWorld("shadow"), startRedis()])));
afterAll(() => Promise.all([world.close(), redis.stop()]));

async function submitted(patch: Buffer = RIGHT): Promise<Work> {
  const job = await world.job();
  await job.submit(patch);
  await requestWork(world.db, { kind: "run", id: job.id });
  return { kind: "run", id: job.id };
}

async function uploaded(): Promise<Work> {
  return { kind: "screen", id: (await uploadTask(world.gate, AS.client, loadTask(world.taskFolder))).upload };
}

async function receiptOf({ id }: Work): Promise<{ verdict: string; payload: string }> {
  const { message, text } = await issueReceipt(world.gate, AS.service, id);
  return { verdict: message.verdict, payload: Buffer.from(JSON.parse(text).envelope.payload, "base64").toString() };
}

describe("the worker's routes", () => {
  const endPauses = () =>
    world.db
      .updateTable("work")
      .set({ due_at: new Date(0) })
      .execute();

  async function begin(client: Client, offered: Work) {
    await endPauses();
    const lease = (await client.takeLease({ body: { offered } })).taken!;
    const material = decodeMaterial(await client.takeMaterial({ body: lease }))!;
    const names = { job: offered.id, task: offered.id, attempt: material.attempt, lease: lease.lease };
    const send = offered.kind === "run" ? "reportRun" : "reportScreening";
    const post = (report: object, by = client) => by[send]({ ...names, body: JSON.stringify(report) });
    const run = () => (material.kind === "run" ? runOnce(material.sealed, material.patch) : Promise.reject());
    return { lease, material, names, post, run };
  }

  test("give material only to the worker that holds the lease", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const [one, other, agent] = [await service.account(), await service.account(), await service.account("agent")];
    const work = await submitted();
    await expect(agent.client.takeLease({ body: { offered: work } })).rejects.toMatchObject({ status: 403 });
    expect(await one.client.takeMaterial({ body: { work, lease: randomUUID() } })).toHaveLength(0);
    const { lease, material } = await begin(one.client, work);
    expect(material.kind === "run" && Buffer.from(material.patch)).toEqual(RIGHT);
    expect(await other.client.takeMaterial({ body: lease })).toHaveLength(0);
    await cancelWork(world.db, work);
    expect(await one.client.takeMaterial({ body: lease })).toHaveLength(0);
    expect(await one.client.takeLease({ body: { offered: work } })).toMatchObject({ taken: null });
    expect(await one.client.sendHeartbeat({ body: lease })).toEqual({ wanted: false });
  });

  test("take evidence only from the attempt's worker, also after its lease, and again without effect", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const [slow, next] = [await service.account(), await service.account()];
    const work = await submitted();
    const first = await begin(slow.client, work);
    const report = await first.run();
    await expect(first.post(report, next.client)).rejects.toMatchObject({ code: "RULES_BROKEN" });
    const unknown = slow.client.reportRun({ ...first.names, attempt: 7, body: JSON.stringify(report) });
    await expect(unknown).rejects.toMatchObject({ code: "ATTEMPT_UNKNOWN" });
    const cut = slow.client.reportRun({ ...first.names, body: JSON.stringify(report).slice(0, -20) });
    await expect(cut).rejects.toMatchObject({ code: "REPORT_INVALID", message: expect.not.stringContaining(MARKER) });

    await slow.client.giveUpLease({ body: { ...first.lease, reason: "failed" } });
    const second = await begin(next.client, work);
    await first.post(report);
    await first.post(report);
    expect(await service.rows()).toEqual([]);
    expect(await receiptOf(work)).toEqual({ verdict: "PASS", payload: expect.stringContaining(slow.name) });
    await expect(second.post(report)).resolves.toEqual({});

    await requestWork(world.db, work);
    const { taken } = await next.client.takeLease({ body: { offered: work } });
    expect(await next.client.takeMaterial({ body: taken! })).toHaveLength(0);
    expect(await service.rows()).toEqual([]);
  });

  test("retry a sandbox fault after a pause, and then hold the job", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const { client } = await service.account();
    const work = await submitted();
    for (let faults = 1; faults <= MAX_FAULTS; faults++) {
      const { post, run } = await begin(client, work);
      const report = { ...(await run()), runs: [{ ending: "sandbox_fault", milliseconds: 1, tests: [] }] };
      await post(report).then(() => post(report));
      expect(await client.takeLease({ body: { offered: work } })).toMatchObject({ taken: null });
      expect(await service.rows()).toMatchObject(faults < MAX_FAULTS ? [{ faults }] : []);
    }
    expect((await receiptOf(work)).verdict).toBe("INCONCLUSIVE");
  });

  test("hold a job whose last attempt is lost too", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const { client } = await service.account();
    const work = await submitted();
    await world.db
      .updateTable("work")
      .set({ attempts: MAX_ATTEMPTS - 1 })
      .execute();
    await client.giveUpLease({ body: { ...(await begin(client, work)).lease, reason: "failed" } });
    await expect(receiptOf(work)).rejects.toMatchObject({ code: "NOT_RUN" });
    await service.round("abandon-work");
    expect(await service.rows()).toEqual([]);
    expect((await receiptOf(work)).verdict).toBe("INCONCLUSIVE");
  });

  test("count an attempt at a task that is damaged, and tell its owner in the end", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const { client } = await service.account();
    const work = await uploaded();
    const rename = (from: string, name: string) =>
      world.db
        .updateTable("task_secrets")
        .where("upload", "=", work.id)
        .where("name", "=", from)
        .set({ name })
        .execute();
    await rename("files", "lost");
    await requestWork(world.db, work);
    await expect(begin(client, work)).rejects.toMatchObject({ code: "TASK_DAMAGED" });
    expect(await service.rows()).toMatchObject([{ state: "waiting", attempts: 1 }]);
    await abandonScreening(world.gate, AS.service, work.id);
    const { state, digest } = (await findUploadedTask(world.db, work.id))!;
    expect([state, (await showScreening(world.gate, AS.client, digest!)).diagnostics]).toMatchObject([
      "not_admitted",
      [{ code: "SCREENING_ABANDONED", message: expect.stringContaining("damaged") }],
    ]);
  });

  test("take a worker's word, which is why workers must be trusted", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const [{ client, name }, work] = [await service.account(), await submitted(WRONG)];
    await (await begin(client, work)).post(await runOnce(await world.tasks.open(world.task), RIGHT));
    expect(await receiptOf(work)).toEqual({ verdict: "PASS", payload: expect.stringContaining(name) });
  });

  test("keep the runs that finished in an attempt that was cut short", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const { client } = await service.account();
    const work = await submitted();
    const [first, stop] = [await begin(client, work), new AbortController()];
    // The wrong patch stands for a flaky one's bad luck. It is stopped at the latest before its control.
    const host = { ...(await openHost()), signal: stop.signal, onRun: () => stop.abort() };
    const cut = await runForGate(await world.tasks.open(world.task), WRONG, host);
    expect(cut.runs.map(({ ending }) => ending)).toEqual(["completed", "sandbox_fault"]);
    await first.post(cut);
    const second = await begin(client, work);
    await second.post(await second.run());
    expect((await receiptOf(work)).payload).toContain("CANDIDATE_UNSTABLE");
  });

  test("count no attempt while the ledger is out of reach", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const { client } = await service.account();
    const work = await submitted();
    world.hooks.beforeReading = () => Promise.reject(new Error("The chain is out."));
    await expect(begin(client, work).finally(world.reset)).rejects.toMatchObject({ status: 500 });
    expect(await service.rows()).toMatchObject([{ state: "waiting", attempts: 0, setbacks: 1 }]);
    expect((await begin(client, work)).material.attempt).toBe(1);
  });

  test("let parties take turns, so that one's backlog holds up no other", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const { client } = await service.account();
    const owners = new Map<string, string>();
    for (const actor of "busy busy busy busy busy busy other".split(" ")) {
      const { upload } = await uploadTask(world.gate, { actor, role: "client" }, loadTask(world.taskFolder));
      await requestWork(world.db, { kind: "screen", id: upload });
      owners.set(upload, actor);
    }
    const served: unknown[] = [];
    for (let left = owners.size; left > 0; left--) {
      const { kind, id } = (await frontOfQueue(world.db))[0]!;
      served.push(owners.get((await client.takeLease({ body: { offered: { kind, id } } })).taken!.work.id));
      await eraseTask(world.gate, AS.operator, id);
    }
    expect(served.join(" ")).toBe("busy busy other busy busy busy busy");
  });

  test("find an upload that was never queued, seal no faulty screening, and give up in the end", async () => {
    const service = await coordinator(world, { leaseSeconds: 600 });
    const { client } = await service.account();
    const work = await uploaded();
    await service.round("find-uploads");
    const { seal, runs } = await screenOnce(loadTask(world.taskFolder));
    const diagnostics = [{ code: "SANDBOX_FAULT", severity: "error", message: "The sandbox broke." }];
    await (await begin(client, work)).post({ seal: { ...seal, admitted: false, diagnostics }, runs });
    for (let attempts = 1; attempts < MAX_ATTEMPTS; attempts++) {
      await service.round("abandon-work");
      await client.giveUpLease({ body: { ...(await begin(client, work)).lease, reason: "failed" } });
    }
    await service.round("abandon-work");
    await service.round("find-uploads");
    expect(await findUploadedTask(world.db, work.id)).toMatchObject({ state: "not_admitted" });
    expect(await service.rows()).toEqual([]);
  });
});

/** An empty data folder, but for the environments that the tests share. */
function workerHome(): string {
  const home = mkdtempSync(join(inject("home"), "worker-"));
  for (const cache of ["environments", "resolutions", "compiled"]) {
    mkdirSync(join(inject("home"), cache), { recursive: true });
    symlinkSync(join(inject("home"), cache), join(home, cache));
  }
  return home;
}

describe("a worker", () => {
  const isRunning = (pid: number): boolean =>
    existsSync(`/proc/${pid}/cmdline`) && readFileSync(`/proc/${pid}/cmdline`).length > 0;

  test("screens and runs, keeps its report through an outage, and leaves no secret behind", async () => {
    // So long a lease that only the queue can deliver the work.
    const service = await coordinator(world, { leaseSeconds: 600, redisUrl: redis.url });
    const { name, token } = await service.account();
    const [screening, run] = [await uploaded(), await submitted()];
    await service.round("dispatch-work");
    await redis.wipe();
    service.runDuties();
    let outage: Promise<unknown> | undefined;
    const failing: typeof fetch = async (url, init) => {
      if (String(url).includes("/runs/")) await (outage ??= service.stopApi());
      return fetch(url, init);
    };
    const home = workerHome();
    const { log, url: serverUrl } = service;
    const worker = await startWorker({ home, serverUrl, token, queue: { redisUrl: redis.url }, log, fetch: failing });
    onTestFinished(() => worker.stop());
    await until(() => expect(service.logs.join("")).toContain("The report is not delivered yet"));
    await service.startApi();
    await until(async () =>
      expect(await findUploadedTask(world.db, screening.id)).toMatchObject({ state: "admitted" }),
    );
    await until(async () => expect(await service.rows()).toEqual([]));

    expect(await receiptOf(run)).toEqual({ verdict: "PASS", payload: expect.stringContaining(name) });
    expect(service.logs.filter((line) => line.includes("An attempt begins"))).toHaveLength(2);
    for (const secret of [MARKER, "VALUE", token]) expect(service.logs.join("")).not.toContain(secret);
    expect(await command("find", [home, "-type", "f"])).toMatchObject({ status: 0, stdout: "" });
  });

  test("offers a report that the service keeps failing on only for as long as the work is wanted", async () => {
    const service = await coordinator(world, { leaseSeconds: 2 });
    const { client } = await service.account();
    const work = await submitted();
    const lease = (await client.takeLease({ body: { offered: work } })).taken!;
    async function examine(): Promise<object> {
      const report = await runOnce(await world.tasks.open(world.task), RIGHT);
      world.hooks.beforeQuery = (kind, node) => {
        if (kind === "InsertQueryNode" && JSON.stringify(node).includes("task_secrets")) throw new Error("Damaged.");
      };
      return report;
    }
    const leaving = new AbortController();
    onTestFinished(() => (leaving.abort(), world.reset()));
    const bench = { client, log: service.log, examine, interrupt: leaving.signal, leave: leaving.signal };
    const attempt = doAttempt(bench, lease, 2);
    await until(() => expect(service.logs.join("")).toContain("The report is not delivered yet"));
    await cancelWork(world.db, work);
    expect(await attempt).toBe(true);
  });

  test("gets work while Redis is down, loses it when killed, and gives it back when stopped", async () => {
    const service = await coordinator(world, { leaseSeconds: 1, redisUrl: redis.url });
    service.runDuties();
    const launch = async () => {
      const { name, token } = await service.account();
      const env = { ...process.env, FIXBOND_HOME: inject("home"), FIXBOND_TOKEN: token, REDIS_URL: redis.url };
      const child = spawn(process.execPath, [CLI, "worker", "--server", service.url, "--grace", "1h"], { env });
      onTestFinished(() => void child.kill("SIGKILL"));
      let said = "";
      child.stderr.on("data", (chunk) => (said += chunk));
      const says = (text: string) => until(() => expect(said).toContain(text));
      await says("The worker is ready");
      return { name, child, says };
    };
    const first = await launch();
    await redis.stop();
    await submitted(ENDLESS);
    await first.says("An attempt begins");
    first.child.kill("SIGKILL");
    await redis.restart();

    const second = await launch();
    await second.says("An attempt begins");
    second.child.kill("SIGTERM");
    await second.says("The worker is stopping");
    const [before] = await service.rows();
    await until(async () => expect((await service.rows())[0]!.due_at > before!.due_at).toBe(true));
    expect(await service.rows()).toMatchObject([{ worker: second.name, lease: before!.lease }]);
    second.child.kill("SIGTERM");
    expect(await once(second.child, "exit")).toEqual([0, null]);
    expect(await service.rows()).toMatchObject([{ state: "waiting", lease: null, attempts: 2 }]);
  });

  test("as a child gets none of its parent's secrets, is started again, and drops what is cancelled", async () => {
    const service = await coordinator(world, { leaseSeconds: 2 });
    service.runDuties();
    const { token } = await service.account();
    vi.stubEnv("FIXBOND_CHAIN", "https://sesame.invalid");
    onTestFinished(() => void vi.unstubAllEnvs());
    const settings = { home: inject("home"), serverUrl: service.url, token, queue: service.queueSettings };
    const child = await startChildWorker({ ...settings, log: service.log });
    onTestFinished(child.stop);
    const pid = child.pid()!;
    const shown = ["cmdline", "environ"].map((name) => readFileSync(`/proc/${pid}/${name}`, "utf8")).join();
    expect(shown).toContain("PATH=");
    for (const secret of [token, "sesame", "postgres"]) expect(shown.replace(/PATH=.*?\0/, "")).not.toContain(secret);

    process.kill(pid, "SIGKILL");
    const work = await submitted(ENDLESS);
    await until(() => expect(service.logs.join("")).toContain("An attempt begins"));
    await cancelWork(world.db, work);
    await until(() => expect(service.logs.join("")).toContain("The work is no longer wanted"));
    const next = child.pid()!;
    await child.stop();
    expect([next === pid, isRunning(next)]).toEqual([false, false]);
  });

  test("as a child ends when its parent is killed", async () => {
    const service = await coordinator(world, { leaseSeconds: 600, redisUrl: redis.url });
    const { token } = await service.account();
    const settings = { home: inject("home"), serverUrl: service.url, token, queue: { redisUrl: redis.url } };
    const args = ["--import", "tsx", join(import.meta.dirname, "killed-parent.ts")];
    const { signal, stdout } = await command(process.execPath, args, { input: JSON.stringify(settings) });
    expect([signal, stdout]).toEqual(["SIGKILL", expect.stringMatching(/^\d+$/)]);
    await until(() => expect(isRunning(Number(stdout))).toBe(false));
  });

  test("refuses to start with another role's token, or without a sandbox", async () => {
    const service = await coordinator(world, { leaseSeconds: 600, redisUrl: redis.url });
    const settings = { home: inject("home"), serverUrl: service.url, queue: service.queueSettings, log: service.log };
    const [agent, worker] = [await service.account("agent"), await service.account()];
    const refused = { diagnostic: { code: "WORKER_TOKEN_REFUSED" } };
    await expect(startWorker({ ...settings, token: agent.token })).rejects.toMatchObject(refused);
    vi.stubEnv("FIXBOND_MICROVM_KERNEL", "/nonexistent");
    onTestFinished(() => void vi.unstubAllEnvs());
    const child = startChildWorker({ ...settings, token: worker.token, sandbox: "microvm" });
    await expect(child).rejects.toMatchObject({ code: expect.stringMatching(/^(QEMU|KERNEL)_MISSING$/) });
    const env = { PATH: "/nonexistent", FIXBOND_TOKEN: worker.token, REDIS_URL: redis.url };
    const { status, stderr } = await fixbond(["worker", "--server", service.url], { env });
    expect([status, stderr]).toEqual([4, expect.stringMatching(/bubblewrap/)]);
  });
});
