import { expect } from "vitest";
import { decisionDigest, type DecisionFile, decisionOf } from "../../verifier-js/format/decision.js";
import { runHere } from "../remote/run-here.js";
import { eventually } from "../serve/served.js";
import { serviceHome } from "../support/service.js";
import { marker, markersIn } from "./markers.js";
import { patchOf, taskArchive } from "./planted.js";
import { type Audience, AUDIENCES, type Plot, PLOTS, since, type Stage, stateOf } from "./plots.js";
import { type Call, sweep } from "./sweep.js";
import type { World } from "./world.js";

export interface Told {
  readonly plot: Plot;
  readonly job: string;
}

/** What a test does at a stage, after the sweep. */
export type Visits = Partial<Record<Stage, (jobs: readonly Told[]) => Promise<void>>>;

/** Takes all the jobs through their lives in step. At each stage it sweeps the routes, and searches what is stored. */
export async function playStory(world: World, visits: Visits) {
  const { service, cast, reports } = world;
  const [owner, agent, reviewer] = [cast.owner.client, cast.agent.client, cast.reviewer.client];
  const [calls, inPlain] = [[] as Call[], new Set<string>()];
  const [tasks, decisions] = [{} as Record<Audience, string>, new Map<Plot, DecisionFile>()];
  const brokenTask = await taskArchive("public", `${marker("hidden_setting")}: 1\n`);
  const jobs: Told[] = [];
  const forEachJob = (step: (told: Told) => unknown) => Promise.all(jobs.map(step));

  async function settingOf(plot: Plot, stage: Stage) {
    const [{ audience }, job = ""] = [plot, jobs.find((told) => told.plot === plot)?.job];
    const task = tasks[audience];
    return {
      ...{ stage, plot, audience, task, job, brokenTask, patch: patchOf(plot), decision: decisions.get(plot) },
      ...{ screening: reports.get(task)!, run: reports.get(job), reviewer: cast.reviewer.address },
      ...{ ownersWebhook: world.ownersWebhook, spareToken: world.spareToken },
      digest: (await owner.getTask({ task })).digest ?? "0".repeat(64),
      lastEvent: job && (await owner.getTimeline({ job })).items.at(-1)!.id,
    };
  }

  async function reach(stage: Stage): Promise<void> {
    const expected = jobs.map(({ plot, job }) => {
      const state = stateOf(plot, stage);
      return {
        id: job,
        state,
        stage: state === "submitted" ? stage : null,
        verdict: since(stage, "judged") ? plot.verdict : null,
      };
    });
    const check = async () => expect((await owner.listJobs({ mine: "true" })).items.reverse()).toMatchObject(expected);
    await eventually(check);
    calls.push(...(await sweep(world, await Promise.all(PLOTS.map((plot) => settingOf(plot, stage))))));
    await visits[stage]?.(jobs);
    // Nothing that was tried has moved a job.
    await check();
    for (const [where, text] of await world.stored())
      for (const name of markersIn(text)) inPlain.add(`${name} in ${where}`);
  }

  async function signDecision({ plot, job }: Told): Promise<void> {
    if (!plot.decision) return;
    const { terms, receipt } = await reviewer.getJob({ job });
    const decision = { job, receipt: receipt!, outcome: plot.decision, reasonText: marker(`${plot.name}_words`) };
    const signature = await cast.reviewer.signer.signDigest(decisionDigest(terms, decisionOf(decision)));
    decisions.set(plot, { ...decision, signature });
  }

  let worker = await world.startWorker();
  for (const audience of AUDIENCES)
    tasks[audience] = (await owner.uploadTask({ body: await taskArchive(audience) })).id;
  await eventually(() => expect(reports.size).toBe(AUDIENCES.length));
  await reach("screening");
  await worker.finish();
  for (const task of Object.values(tasks)) {
    await owner.approveTask({ task, body: { digest: (await owner.getTask({ task })).digest! } });
  }

  for (const plot of PLOTS) {
    const invited = plot.audience === "invited" ? [cast.agent.address, cast.invitee.address] : undefined;
    const body = { task: tasks[plot.audience], bounty: "100", reviewer: cast.reviewer.address, invited };
    jobs.push({ plot, job: (await owner.openJob({ body })).id });
  }
  await reach("unfunded");
  await forEachJob(({ job }) => owner.fundJob({ job }));
  await reach("open");
  await forEachJob(({ job }) => agent.claimJob({ job }));
  await reach("claimed");
  await forEachJob(({ plot, job }) => agent.submitPatch({ job, body: patchOf(plot) }));
  await reach("queued");

  worker = await world.startWorker();
  await eventually(() => expect(reports.size).toBe(AUDIENCES.length + PLOTS.length));
  await reach("running");
  await worker.finish();
  await reach("judged");

  await forEachJob(({ plot: { name, disputer }, job }) => {
    // A client who disputes is likely to quote its tests.
    const statement = `${marker(`${name}_statement`)} ${disputer === "owner" ? marker("hidden_quoted") : ""}`;
    return disputer && cast[disputer].client.disputeJob({ job, body: { statement } });
  });
  await forEachJob(signDecision);
  await reach("disputed");
  await forEachJob(({ plot, job }) => plot.decision && reviewer.postDecision({ job, body: decisions.get(plot)! }));
  await service.skip(4 * 86_400);
  await reach("settled");

  const env = { FIXBOND_SERVER: service.url, FIXBOND_TOKEN: cast.owner.token, FIXBOND_HOME: serviceHome() };
  for (const task of Object.values(tasks))
    expect(await runHere(["task", "erase", task], env)).toMatchObject({ status: 0 });
  await reach("erased");
  return { calls, jobs, inPlain: [...inPlain] };
}
