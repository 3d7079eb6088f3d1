import { passed, submitFix } from "../market.js";
import { percentile, report } from "../report.js";
import type { Stage } from "../stage.js";

const JOBS = 8;
const STEPS = ["From submitting to the queue", "Waiting for the worker", "The runs", "From the report to the receipt"];

/** One submission at a time, to an idle worker. The first only warms up. */
export async function latency({ market, task, withWorkers }: Stage): Promise<void> {
  const claims = await market.claimJobs(task, JOBS + 1);
  const moments: number[][] = [];
  await withWorkers([undefined], async () => {
    for (const claim of claims) {
      const sent = Date.now();
      await submitFix(claim);
      const timeOf = await passed(claim);
      await claim.agent.api.getReceipt({ job: claim.job });
      moments.push([sent, timeOf("queued"), timeOf("running"), timeOf("signing"), Date.now()]);
    }
  });
  const median = (from: number, to: number): string => {
    const spans = moments.slice(1).map((one) => (one[to] ?? NaN) - (one[from] ?? NaN));
    return `${percentile(spans, 50)} ms`;
  };
  report("From submitting to the receipt, median", median(0, STEPS.length));
  for (const [at, step] of STEPS.entries()) report(`  ${step}`, median(at, at + 1));
}
