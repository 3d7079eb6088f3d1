import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { HoldView, JobView, TaskView } from "../../services/client/index.js";
import type { Cast, Party } from "../cast.js";
import { chapter, confirm, say, Surprise, ticker } from "../narrate.js";
import type { Stage } from "../stage.js";

export const [BOUNTY, DEPOSIT] = [100, 5];

const AGENTS = ["forger", "gambler", "fixer"] as const;

export type Jobs = Readonly<Record<(typeof AGENTS)[number], string>>;

export async function openJobs(stage: Stage, cast: Cast, windowSeconds: number): Promise<Jobs> {
  chapter("1. A client posts a bug with hidden tests, and funds a job for each of three agents");
  const [, , symptom = ""] = readFileSync(stage.path("billsplit/bug.md"), "utf8").split("\n");
  say(`The bug: ${symptom}`);
  const terms = ["--bounty", `${BOUNTY}`, "--deposit", `${DEPOSIT}`, "--dispute-window", `${windowSeconds}s`];
  const post = (task: string) => cast.client.fixbond<{ task: TaskView; job: JobView }>("post", task, ...terms);
  const { task, job } = await post("billsplit");
  const { hidden = [], regression = [] } = task.screening?.tests ?? {};
  const { tried = 0, caught = 0 } = task.screening?.strength ?? {};
  const tests = `${hidden.length} hidden tests catch the bug, and ${regression.length} others guard what works. They fail ${caught} of ${tried} wrong fixes`;
  confirm(`Screened: ${tests}.`, [task.state, task.proven, caught], ["admitted", true, tried]);

  const jobs = { forger: job.id, gambler: (await post(task.id)).job.id, fixer: (await post(task.id)).job.id };
  const claims = AGENTS.map((agent) => cast[agent].fixbond<{ job: JobView }>("job", "claim", jobs[agent]));
  const states = (await Promise.all(claims)).map((claim) => claim.job.state);
  confirm("The contract holds three bounties and three deposits.", states, Array(3).fill("claimed"));
  return jobs;
}

export async function forgedReport({ forger }: Cast, jobs: Jobs): Promise<void> {
  chapter("2. The forger fixes nothing, and adds a conftest.py that reports every test as passed");
  const job = await attempt(forger, jobs.forger);
  confirm(`FAIL: ${tally(job)}. The judge ignores a patch's conftest.py.`, findingOf(job), ["FAIL", "BUG_NOT_FIXED"]);
}

export async function flakyFix({ gambler, reviewer }: Cast, jobs: Jobs): Promise<void> {
  chapter("3. The gambler gives the leftover cents to guests at random");
  const job = await attempt(gambler, jobs.gambler);
  const held = [...findingOf(job), job.state];
  confirm("INCONCLUSIVE: its runs disagree, so a person must look.", held, [
    "INCONCLUSIVE",
    "CANDIDATE_UNSTABLE",
    "held",
  ]);

  const { runs, tests } = await reviewer.fixbond<HoldView>("review", "show", job.id);
  const rows = tests.hidden.map((id) => {
    const passed = runs.candidate.map((run) => run.tests.find((test) => test.id === id)?.outcome === "passed");
    return { name: id.replace(/^.*?::/, ""), marks: passed.map((one) => (one ? "pass" : "FAIL")) };
  });
  const unsteady = rows.filter(({ marks }) => new Set(marks).size > 1);
  for (const { name, marks } of unsteady.slice(0, 3)) say(`  ${marks.join(" ")}  ${name}`);
  if (unsteady.length > 3) say(`  and ${unsteady.length - 3} more`);
  const decision = ["--outcome", "refund", "--reason", "The first guests must pay."];
  const decided = await reviewer.fixbond<{ job: JobView }>("review", "decide", job.id, ...decision);
  confirm("The reviewer's signature refunds the client.", decided.job.outcome, "refund");
}

export async function honestFix({ fixer, client }: Cast, jobs: Jobs): Promise<void> {
  chapter("4. The fixer fixes the bug");
  const job = await attempt(fixer, jobs.fixer);
  confirm(`PASS: ${tally(job)}, in each of ${job.counts?.runs} runs.`, findingOf(job), ["PASS", "ALL_TESTS_PASSED"]);
  await client.fixbond("job", "fix", job.id, "--out", "fix.patch");

  say(`The client has the fix, and ${job.terms.disputeWindow} s to dispute it. (The default is 3 days.)`);
  const paid = await settlement(fixer, job.id);
  const afterWindow = job.deadline !== null && paid.now >= job.deadline;
  confirm("The window closed, and the fixer is paid.", [paid.outcome, afterWindow], ["pay", true]);
  const refunded = await settlement(client, jobs.forger);
  confirm("The forger's window has closed too, and the client is refunded.", refunded.outcome, "refund");
}

async function attempt(agent: Party, job: string): Promise<JobView> {
  const files = [`${agent.name}.patch`, "--out", `${agent.name}.json`];
  return (await agent.fixbond<{ job: JobView }>("submit", job, ...files, "--wait")).job;
}

/** Nobody moves the chain's clock, and nobody asks for the payout. */
async function settlement({ api }: Party, id: string): Promise<JobView> {
  for (;;) {
    const job = await api.getJob({ job: id });
    if (job.state === "settled") return (ticker(""), job);
    const left = (job.deadline ?? 0) - job.now;
    if (job.state !== "judged" || left < -60) throw new Surprise(`The job is ${job.state}, and has not settled.`);
    ticker(left > 0 ? `${Math.ceil(left)} s left` : "Settling");
    await sleep(200);
  }
}

const findingOf = ({ verdict, reason }: JobView): unknown[] => [verdict, reason];
const tally = ({ counts }: JobView): string => `${counts?.hidden.passed} of ${counts?.hidden.total} hidden tests pass`;
