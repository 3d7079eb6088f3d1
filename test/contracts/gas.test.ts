import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { startAnvil } from "../../services/escrow/local/start-anvil.js";
import { agent, client, type MeteredJob, meteredJob } from "./metered-job.js";

const BUDGET = 600_000;
// Measured, but no part of a job. Nobody needs the burn address's credit sent.
const APART = /^(deploy |mint|rotateKey|revokeKey|withdraw for the burn)/;
const [PASS, FAIL, INCONCLUSIVE] = [1, 2, 3];
const [PAY, REFUND, UNWIND] = [1, 2, 3];

const LIVES: Record<string, (job: MeteredJob) => (() => Promise<unknown>)[]> = {
  Cancelled: (job) => [job.cancel, job.replaceKey],
  PASS: (job) => [() => job.judge(PASS), job.settle],
  FAIL: (job) => [() => job.judge(FAIL), job.settle],
  "INCONCLUSIVE, unwound": (job) => [() => job.judge(INCONCLUSIVE), () => job.decide(UNWIND)],
  "PASS, frozen, paid": (job) => [() => job.judge(PASS), job.freeze, () => job.decide(PAY)],
  "FAIL, frozen, unanswered": (job) => [() => job.judge(FAIL), job.freeze, job.settle],
  "PASS, disputed, confirmed": (job) => [() => job.judge(PASS), () => job.dispute(client), () => job.decide(PAY)],
  "FAIL, disputed, confirmed": (job) => [() => job.judge(FAIL), () => job.dispute(agent), () => job.decide(REFUND)],
  "FAIL, disputed, unanswered": (job) => [() => job.judge(FAIL), () => job.dispute(agent), job.settle],
  "FAIL, disputed, frozen, unwound": (job) => [
    () => job.judge(FAIL),
    () => job.dispute(agent),
    job.freeze,
    () => job.decide(UNWIND),
  ],
};

const spent = new Map<string, MeteredJob["spent"]>();
const total = (life: string, approvals: boolean): number =>
  spent
    .get(life)!
    .filter(({ call }) => !APART.test(call) && (approvals || call !== "approve"))
    .reduce((sum, { gas }) => sum + gas, 0);

beforeAll(async () => {
  const anvil = await startAnvil(["--no-mining"]);
  try {
    for (const [life, steps] of Object.entries(LIVES)) {
      const job = await meteredJob(anvil.url);
      for (const step of steps(job)) await step();
      expect(await job.withdrawAll()).toBe(0n);
      spent.set(life, job.spent);
    }
  } finally {
    await anvil.stop();
  }
});

test.each(Object.keys(LIVES))("%s: the whole job is within the budget", (life) => {
  expect(total(life, false)).toBeLessThan(BUDGET);
});

test.each(["PASS", "FAIL", "INCONCLUSIVE, unwound"])("%s: its approvals fit too", (life) => {
  expect(total(life, true)).toBeLessThan(BUDGET);
});

test("the documented figures are the measured ones", () => {
  const all = [...spent.values()].flat();
  const calls = [...new Set(all.map(({ call }) => call))].map((name) => {
    const costs = all.filter(({ call }) => call === name).map(({ gas }) => gas);
    return [name, Math.min(...costs), Math.max(...costs)];
  });
  const lives = Object.keys(LIVES).map((life) => [life, total(life, false), total(life, true)]);
  const measured = [...calls, ...lives].map((row) => row.map((cell) => cell.toLocaleString("en-US")).join(" | "));

  const rows = readFileSync("docs/contract.md", "utf8").matchAll(/^\| (.+?) +\| +([\d,]+) \| +([\d,]+) \|$/gm);
  const documented = [...rows].map((row) => row.slice(1).join(" | ").replaceAll("`", ""));
  expect(documented.sort()).toEqual(measured.sort());
});
