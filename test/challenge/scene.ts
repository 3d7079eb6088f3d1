import { randomBytes } from "node:crypto";
import { expect } from "vitest";
import type { JobView, PassView } from "../../services/client/index.js";
import { takeLease } from "../../services/jobs/queue/leases.js";
import { decodeMaterial, type Material } from "../../services/jobs/queue/material.js";
import type { Work } from "../../services/jobs/queue/work.js";
import { packTask } from "../../services/verdict/archive/pack-task.js";
import { runChallenge } from "../../services/verdict/challenge/run-challenge.js";
import { fileDigests } from "../../services/verdict/screening/seal.js";
import type { NewPass } from "../../services/wire/challenge.js";
import { SEAL } from "../../vectors/generator/task.js";
import { RIGHT, smallTask } from "../gate/small-task.js";
import { until } from "../queue/coordinator.js";
import { startService } from "../support/service.js";
import { type Behaviour, type Quirks, runsOf, runWith, TESTS } from "./behaviour.js";

export type Scene = Awaited<ReturnType<typeof openScene>>;

export const DISPUTE_WINDOW = 3600;

/** The real service. Until a test adds a real worker, it does the worker's part itself, through the worker's routes. */
export async function openScene() {
  const service = await startService({ worker: false, flags: { lease: "1h" } });
  const { operator, parts } = service;
  const [owner, reviewer, worker] = [
    await service.party("client"),
    await service.party("reviewer"),
    await service.party("worker"),
  ];
  await worker.client.greetService({ body: {} });

  async function take<Kind extends Work["kind"]>(
    kind: Kind,
    by = worker,
    sandbox: "bubblewrap" | "container" = "bubblewrap",
  ) {
    const lease = await until(async () => {
      const waiting = parts.db.selectFrom("work").select("id").where("kind", "=", kind).where("state", "=", "waiting");
      const { id } = await waiting.executeTakeFirstOrThrow();
      return (
        (await takeLease(parts.db, by.name, { kind, id }, { leaseSeconds: 3600 }, sandbox)) ??
        Promise.reject(new Error("Not leased."))
      );
    });
    const material = decodeMaterial(await by.client.takeMaterial({ body: lease })) as Extract<Material, { kind: Kind }>;
    return { lease, material, id: lease.work.id, call: { attempt: material.attempt, lease: lease.lease } };
  }

  async function screen() {
    const { material, id, call } = await take("screen");
    const salt = randomBytes(32).toString("hex");
    const sealed = {
      salt,
      files: fileDigests(material.task, salt),
      tests: TESTS,
      limits: { seconds: 10, memoryMb: 100 },
    };
    const report = { seal: { ...SEAL, ...sealed, diagnostics: [] }, runs: { base: [], reference: [] } };
    await worker.client.reportScreening({ task: id, ...call, body: JSON.stringify(report) });
    return id;
  }

  const upload = async (folder = smallTask()) => (await owner.client.uploadTask({ body: await packTask(folder) })).id;
  const job = (id: string) => operator.getJob({ job: id });
  const reaches = (id: string, view: Partial<JobView>) => until(async () => expect(await job(id)).toMatchObject(view));
  const ended = ({ id }: PassView) =>
    until(async () => {
      const pass = await operator.getPass({ pass: id });
      return pass.endedAt ? pass : Promise.reject(new Error("It goes on."));
    });

  async function submit(task: string, terms: object = {}, patch = RIGHT) {
    const agent = await service.party("agent");
    const { id } = await owner.client.openJob({
      body: { task, bounty: "100", disputeWindow: DISPUTE_WINDOW, ...terms },
    });
    await owner.client.fundJob({ job: id, body: {} });
    await agent.client.claimJob({ job: id });
    await agent.client.submitPatch({ job: id, body: patch });
    return { id, agent };
  }

  async function run(quirks: Quirks = {}, by = worker, name: "bubblewrap" | "container" = "bubblewrap") {
    const { id, call } = await take("run", by, name);
    const sandbox = { name, version: "1", limitedBy: "rlimit", ...(name === "container" && { image: "0".repeat(64) }) };
    const report = { sandbox, runs: [runWith(quirks), runWith(quirks)], control: runWith() };
    return () => by.client.reportRun({ job: id, ...call, body: JSON.stringify(report) });
  }

  /** Takes the next challenge. The result reports on it. */
  async function hold() {
    const { material, id, call, lease } = await take("challenge");
    const send = (runs: unknown, by = worker) =>
      by.client.reportChallenge({ challenge: id, ...call, body: JSON.stringify({ sandbox: "bubblewrap", runs }) });
    const { sealed, expected } = material;
    const runs = (behaviour?: Behaviour) => runChallenge({ seal: sealed.seal, expected, run: runsOf(behaviour) });
    return { id, lease, material, send, runs, report: async (behaviour?: Behaviour) => send(await runs(behaviour)) };
  }

  return {
    ...{ service, operator, owner, reviewer, worker, db: parts.db },
    ...{ upload, screen, submit, run, hold, job, reaches, ended },
    task: () => upload().then(screen),
    async judged(task: string, quirks: Quirks = {}, terms: object = {}) {
      const { id } = await submit(task, terms);
      await (
        await run(quirks)
      )();
      await until(async () => expect((await job(id)).verdict).not.toBeNull());
      return id;
    },
    /** A whole pass, with a behaviour for each challenge that it is expected to make. */
    async pass(body: NewPass, ...behaviours: (Behaviour | undefined)[]) {
      const started = await operator.startPass({ body });
      for (const behaviour of behaviours) await (await hold()).report(behaviour);
      return ended(started);
    },
    beliefs: async (task: string, by = owner.client) => (await by.listBeliefs({ task })).items,
  };
}
