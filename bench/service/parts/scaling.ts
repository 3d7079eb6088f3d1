import { passed, submitFix } from "../market.js";
import { processorMs } from "../process-use.js";
import { report } from "../report.js";
import type { Stage } from "../stage.js";

const LEAST_GAIN = 1.6;
const JOBS_FOR_A_WORKER = 30;

export async function scaling(stage: Stage): Promise<void> {
  const one = await judgedAMinute(stage, [0]);
  const gain = (await judgedAMinute(stage, [0, 1])) / one;
  report("Two workers against one", `${gain.toFixed(2)} times`, { target: `${LEAST_GAIN}`, met: gain >= LEAST_GAIN });
}

/** From the first run's start to the last verdict, with all the jobs queued beforehand. */
async function judgedAMinute({ market, task, service, withWorkers }: Stage, cores: readonly number[]): Promise<number> {
  const claims = await market.claimJobs(task, JOBS_FOR_A_WORKER * cores.length);
  for (const claim of claims) await submitFix(claim);
  const used = processorMs(service.pid);
  const jobs = await withWorkers(cores, () => Promise.all(claims.map(passed)));
  const [starts, ends] = [jobs.map((timeOf) => timeOf("running")), jobs.map((timeOf) => timeOf("judged"))];
  const rate = (jobs.length * 60_000) / (Math.max(...ends) - Math.min(...starts));
  const cost = `the service's processor ${((processorMs(service.pid) - used) / jobs.length).toFixed(0)} ms a job`;
  report(`Judged a minute, on core ${cores.join(" and ")}`, `${rate.toFixed(1)}; ${cost}`);
  return rate;
}
