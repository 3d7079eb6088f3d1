import { setTimeout as sleep } from "node:timers/promises";
import { openHome } from "../../../services/cli/home.js";
import { loadTask } from "../../../services/verdict/task/load-task.js";
import { openPlainPytest } from "../../plain-pytest.js";
import { EXAMPLE } from "../example.js";
import { type Claim, passed, submitFix } from "../market.js";
import { percentile, report } from "../report.js";
import type { Stage } from "../stage.js";

const [WARMING, TIMED] = [12, 15];
const MOST_RATIO = 1;
/** What a worker does after a job must not slow the baseline. */
const SETTLING_MS = 1000;
const STEPS = ["From submitting to the queue", "Waiting for the worker", "The runs", "From the report to the receipt"];

/** One submission at a time to an idle worker, in turn with plain pytest. */
export async function latency({ market, task, withWorkers }: Stage): Promise<void> {
  const claims = await market.claimJobs(task, WARMING + TIMED);
  const plain = await openPlainPytest(loadTask(EXAMPLE), openHome());
  const [moments, baseline]: [number[][], number[]] = [[], []];
  await withWorkers([undefined], async () => {
    for (const claim of claims.slice(0, WARMING)) await momentsOf(claim);
    for (const claim of claims.slice(WARMING)) {
      await sleep(SETTLING_MS);
      baseline.push(await plain.time());
      moments.push(await momentsOf(claim));
    }
  }).finally(() => plain.close());

  const median = (from: number, to: number): number =>
    percentile(
      moments.map((one) => (one[to] ?? NaN) - (one[from] ?? NaN)),
      50,
    );
  const [whole, native] = [median(0, STEPS.length), percentile(baseline, 50)];
  report("From submitting to the receipt, median", `${whole} ms`);
  for (const [at, step] of STEPS.entries()) report(`  ${step}`, `${median(at, at + 1)} ms`);
  report("Three plain pytest runs, median", `${native.toFixed(0)} ms`);
  const ratio = whole / native;
  report("The one against the other", `${ratio.toFixed(2)} times`, { target: "1.0", met: ratio <= MOST_RATIO });
}

async function momentsOf(claim: Claim): Promise<number[]> {
  const sent = Date.now();
  await submitFix(claim);
  const timeOf = await passed(claim);
  await claim.agent.api.getReceipt({ job: claim.job });
  return [sent, timeOf("queued"), timeOf("running"), timeOf("signing"), Date.now()];
}
